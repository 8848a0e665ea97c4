// Turns away gRPC calls that lack a token before their messages are read. A handler runs only once its whole
// message is in memory, which would let anyone fill the daemon's.
#pragma once

#include <memory>
#include <optional>

#include "service/daemon/gate.h"
#include "service/daemon/waiting_room.h"
#include "service/process/tls.h"

namespace grpc {
class ServerBuilder;
class ServerCredentials;
}  // namespace grpc

namespace kiln {

// It must outlive the server.
class CallScreen : NonCopyable {
 public:
  using Verdict = std::function<void(const absl::Status&)>;

  explicit CallScreen(Gate& gate) : gate_(gate) {}

  // For a port whose calls are to be screened.
  std::shared_ptr<grpc::ServerCredentials> Credentials(const std::optional<TlsFiles>& tls);
  // Bounds what health and reflection may take, since those need no token.
  static void BoundOpenServices(grpc::ServerBuilder& builder);

  // It never blocks, and may give its verdict later, on another thread.
  void Screen(std::string_view method, std::string authorization, Verdict verdict);

 private:
  Gate& gate_;
  ChangeSignal arrivals_;
  // For tokens that the gate must look up.
  WaitingRoom strangers_{arrivals_, /*rest=*/0};
};

}  // namespace kiln
