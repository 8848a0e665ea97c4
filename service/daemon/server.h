#pragma once

#include <memory>
#include <vector>

#include "service/daemon/services.h"
#include "service/process/address.h"

namespace grpc {
class Server;
}

namespace kiln {

// Serves the API, with health and reflection, for as long as it lives.
class GrpcServer : NonCopyable {
 public:
  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(const Address& address, const DaemonParts& parts);
  ~GrpcServer();

  // With the port that was really taken.
  const Address& address() const { return address_; }

 private:
  explicit GrpcServer(Address address);

  Address address_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace kiln
