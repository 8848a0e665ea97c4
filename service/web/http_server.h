#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <thread>

#include "base/non_copyable.h"
#include "service/process/address.h"
#include "service/process/tls.h"

namespace httplib {
class Server;
}

namespace kiln {

struct HttpHandlers {
  std::function<absl::Status()> check_health;
  // Given the Authorization header.
  std::function<absl::Status(const std::string&)> admit;
  std::function<absl::StatusOr<std::string>()> scrape;
};

// The daemon's HTTP port, for probes and Prometheus. /livez is always 200, /healthz is while `check_health`
// passes, and /metrics is for those who are admitted.
class HttpServer : NonCopyable {
 public:
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address,
                                                           const std::optional<TlsFiles>& tls,
                                                           const HttpHandlers& handlers);
  ~HttpServer();

  // With the port that was really taken.
  const Address& address() const { return address_; }

 private:
  HttpServer(Address address, const std::optional<TlsFiles>& tls);

  Address address_;
  std::unique_ptr<httplib::Server> server_;
  std::jthread thread_;
};

}  // namespace kiln
