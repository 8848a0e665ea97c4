// Refuses gRPC calls that lack a token before their messages are read. A handler runs only once its whole
// message is in memory, so without this anyone could fill the daemon's memory.
#pragma once

#include <memory>

#include "service/daemon/gate.h"
#include "service/daemon/long_poll_queue.h"
#include "service/process/tls.h"

namespace grpc {
class ServerBuilder;
class ServerCredentials;
}  // namespace grpc

namespace kiln {

// The filter must outlive the server.
class TokenFilter : NonCopyable {
 public:
  using Verdict = std::function<void(const absl::Status&)>;

  explicit TokenFilter(Gate& gate) : gate_(gate) {}

  // Returns credentials that pass each of a port's calls through this filter. `tls` may be null.
  std::shared_ptr<grpc::ServerCredentials> Credentials(Certificate* tls);
  // Limits the resources that health and reflection calls may take, since those need no token.
  static void BoundOpenServices(grpc::ServerBuilder& builder);

  // Decides whether a call may go on. It never blocks, and may call `verdict` later, on another thread.
  void Check(std::string_view method, std::string authorization, Verdict verdict);

 private:
  Gate& gate_;
  ChangeSignal arrivals_;
  // Holds the calls whose tokens must be looked up in the store.
  LongPollQueue<Poll> lookups_{arrivals_, /*rest=*/0, PollEach};
};

}  // namespace kiln
