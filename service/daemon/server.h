#pragma once

#include <memory>
#include <vector>

#include "service/daemon/listener.h"
#include "service/daemon/services.h"
#include "service/daemon/token_filter.h"

namespace grpc {
class Server;
}

namespace kiln {

// Serves the API, with health and reflection, for as long as it lives.
class GrpcServer : NonCopyable {
 public:
  // `tls` may be null.
  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(const Address& address, Certificate* tls,
                                                           const DaemonParts& parts);
  ~GrpcServer();

  // Returns the address, with the port that was really taken.
  const Address& address() const { return listeners_.front()->address(); }
  // Local workers use this address. It needs tokens but no TLS, as the certificate may not name this machine.
  Address local_address() const { return listeners_.back()->address().FromThisMachine(); }
  bool is_accepting() const { return listeners_.front()->is_accepting(); }
  // Sets what gRPC's health service answers.
  void SetServing(bool is_serving);

 private:
  explicit GrpcServer(Gate& gate);

  TokenFilter filter_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  std::vector<std::unique_ptr<Listener>> listeners_;
};

}  // namespace kiln
