#include "service/daemon/admission.h"

#include "service/messages.h"
#include "service/process/log.h"

namespace kiln {

std::string AuthorizationOf(const grpc::ServerContextBase& context) {
  const auto header = context.client_metadata().find("authorization");
  return header == context.client_metadata().end()
             ? ""
             : std::string(header->second.data(), header->second.size());
}

absl::StatusOr<Caller> Admit(Gate& gate, grpc::ServerContextBase& context, v1::Role role) {
  const std::string peer = context.peer();
  return gate.AdmitAtRate(AuthorizationOf(context), role, peer.substr(0, peer.rfind(':')));
}

grpc::Status EndCall(grpc::ServerContextBase& context, const absl::Status& status) {
  if (const auto pause = status.GetPayload(kRetryAfterKey))
    context.AddTrailingMetadata(kRetryAfterKey, std::string(*pause));
  if (absl::IsUnavailable(status) || absl::IsInternal(status) || absl::IsDataLoss(status)) {
    // In an outage every call fails, so only one in each few seconds is logged.
    static std::atomic<int64_t> last_period = 0;
    const int64_t period = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::seconds(5);
    if (last_period.exchange(period) != period) Log(LogLevel::kError, "a call failed: " + MessageOf(status));
  }
  return ToGrpc(status);
}

}  // namespace kiln
