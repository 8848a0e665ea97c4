// Applies access control to gRPC calls. Every handler starts here.
#pragma once

#include <grpcpp/server_context.h>

#include "service/daemon/services.h"
#include "service/grpc_status.h"

namespace kiln {

std::string AuthorizationOf(const grpc::ServerContextBase& context);

// Calls AdmitAtRate with the call's token and host.
absl::StatusOr<Caller> Admit(Gate& gate, grpc::ServerContextBase& context, v1::Role role);

// Returns the status with which to end a call. It also tells the caller when to try again, if the status
// says, and logs a failure that is the daemon's own.
grpc::Status EndCall(grpc::ServerContextBase& context, const absl::Status& status);

// Moves a successful result into `response`, and returns the result's status.
template <typename Response>
absl::Status MoveInto(Response* response, absl::StatusOr<std::type_identity_t<Response>> result) {
  KILN_ASSIGN_OR_RETURN(*response, std::move(result));
  return absl::OkStatus();
}

// The base of a gRPC service whose callers need `kRole`.
template <typename Generated, v1::Role kRole>
class GatedService : public Generated {
 public:
  explicit GatedService(const DaemonParts& parts) : parts_(parts) {}

 protected:
  // Admits a call, and then answers it with the result of `work(caller)`.
  template <typename Response, typename Work>
  grpc::Status Answer(grpc::ServerContextBase* context, Response* response, Work work) {
    const absl::StatusOr<Caller> caller = Admit(parts_.gate, *context, kRole);
    if (!caller.ok()) return EndCall(*context, caller.status());
    if constexpr (std::is_same_v<decltype(work(*caller)), absl::Status>) {
      return EndCall(*context, work(*caller));
    } else {
      return EndCall(*context, MoveInto(response, work(*caller)));
    }
  }

  const DaemonParts& parts_;
};

}  // namespace kiln
