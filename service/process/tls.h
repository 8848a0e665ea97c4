#pragma once

#include <memory>
#include <string>

#include "base/status.h"

struct ssl_ctx_st;

namespace kiln {

// A server's, in PEM.
struct TlsFiles {
  std::string certificate;
  std::string key;
};

// InvalidArgument unless both open, and belong together.
absl::StatusOr<std::shared_ptr<ssl_ctx_st>> LoadTlsFiles(const TlsFiles& files);

}  // namespace kiln
