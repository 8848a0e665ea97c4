#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "base/non_copyable.h"
#include "service/process/address.h"

namespace httplib {
class Server;
}

namespace kiln {

// The daemon's HTTP port, for probes that do not speak gRPC: GET /healthz is 200 while `check_health` passes,
// and 503 otherwise.
class HttpServer : NonCopyable {
 public:
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address,
                                                           std::function<absl::Status()> check_health);
  ~HttpServer();

  // With the port that was really taken.
  const Address& address() const { return address_; }

 private:
  explicit HttpServer(Address address);

  Address address_;
  std::unique_ptr<httplib::Server> server_;
  std::jthread thread_;
};

}  // namespace kiln
