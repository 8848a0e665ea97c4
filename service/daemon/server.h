#pragma once

#include <memory>
#include <vector>

#include "service/daemon/services.h"
#include "service/process/address.h"
#include "service/process/tls.h"

namespace grpc {
class Server;
}

namespace kiln {

// Serves the API, with health and reflection, for as long as it lives.
class GrpcServer : NonCopyable {
 public:
  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(const Address& address,
                                                           const std::optional<TlsFiles>& tls,
                                                           const DaemonParts& parts);
  ~GrpcServer();

  // With the port that was really taken.
  const Address& address() const { return address_; }
  // For local workers. It has no TLS, as the certificate may not name this machine, but it needs tokens as
  // ever.
  Address local_address() const {
    return plain_port_ == 0 ? address_.FromThisMachine() : Address{"127.0.0.1", plain_port_};
  }

 private:
  explicit GrpcServer(Address address);

  Address address_;
  int plain_port_ = 0;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace kiln
