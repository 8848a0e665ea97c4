#pragma once

#include <string>

#include "base/status.h"

namespace kiln {

// A server's, in PEM.
struct TlsFiles {
  std::string certificate;
  std::string key;
};

// InvalidArgument unless both open, and belong together. gRPC would say only that it cannot listen.
absl::Status CheckTlsFiles(const TlsFiles& files);

}  // namespace kiln
