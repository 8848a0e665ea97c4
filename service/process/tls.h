#pragma once

#include <memory>
#include <string>

#include "base/status.h"

struct ssl_ctx_st;

namespace kiln {

// The paths of a server's certificate chain and private key, both in PEM.
struct TlsFiles {
  std::string certificate;
  std::string key;
};

// Makes an OpenSSL server context. Returns InvalidArgument unless both files open and belong together.
absl::StatusOr<std::shared_ptr<ssl_ctx_st>> LoadTlsFiles(const TlsFiles& files);

}  // namespace kiln
