#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/non_copyable.h"
#include "base/status.h"

struct ssl_ctx_st;

namespace kiln {

// A server's certificate chain and private key, as the paths of PEM files or as their text.
struct TlsPair {
  bool operator==(const TlsPair&) const = default;

  std::string certificate;
  std::string key;
};

// Follows a certificate's files through renewals. Safe to call from any thread.
class Certificate : NonCopyable {
 public:
  struct Version {
    TlsPair text;
    std::shared_ptr<ssl_ctx_st> context;
  };

  // Returns InvalidArgument unless both files open and belong together.
  static absl::StatusOr<std::unique_ptr<Certificate>> Open(const TlsPair& paths);

  // Returns what the files hold now, or while they do not belong together, the last that did.
  Version Current();

 private:
  explicit Certificate(TlsPair paths) : paths_(std::move(paths)) {}
  absl::Status Refresh();

  const TlsPair paths_;
  std::mutex mutex_;
  TlsPair last_read_;
  Version current_;
};

}  // namespace kiln
