// Applies access control to gRPC calls. Every handler starts here.
#pragma once

#include <grpcpp/server_context.h>

#include "service/daemon/gate.h"
#include "service/grpc_status.h"

namespace kiln {

std::string AuthorizationOf(const grpc::ServerContextBase& context);

// Calls AdmitAtRate with the call's token and host.
absl::StatusOr<Caller> Admit(Gate& gate, grpc::ServerContextBase& context, v1::Role role);

// Returns the status with which to end a call. It also tells the caller when to try again, if the status
// says, and logs a failure that is the daemon's own.
grpc::Status EndCall(grpc::ServerContextBase& context, const absl::Status& status);

// Admits a call, and then answers it with the result of `work(caller)`.
template <typename Response, typename Work>
grpc::Status Answer(Gate& gate, grpc::ServerContextBase* context, v1::Role role, Response* response,
                    Work work) {
  const absl::StatusOr<Caller> caller = Admit(gate, *context, role);
  if (!caller.ok()) return EndCall(*context, caller.status());
  if constexpr (std::is_same_v<decltype(work(*caller)), absl::Status>) {
    return EndCall(*context, work(*caller));
  } else {
    absl::StatusOr<Response> result = work(*caller);
    if (!result.ok()) return EndCall(*context, result.status());
    *response = *std::move(result);
    return grpc::Status::OK;
  }
}

}  // namespace kiln
