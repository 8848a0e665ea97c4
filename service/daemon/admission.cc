#include "service/daemon/admission.h"

#include <fmt/core.h>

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
  KILN_ASSIGN_OR_RETURN(Caller caller, gate.Admit(AuthorizationOf(context), role));
  if (role == v1::ROLE_WORKER || caller.role == v1::ROLE_WORKER) return caller;
  const std::string peer = context.peer();
  const auto wait = gate.Throttle(caller.name.empty() ? peer.substr(0, peer.rfind(':')) : caller.name);
  if (!wait) return caller;
  return TryAgainIn(
      wait->count(),
      fmt::format("over {} a second, which is the daemon's --max-rate; slow down, and try again",
                  CountOf(gate.limits().requests_per_second, "request")));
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

absl::Status CheckUploadSize(const Gate& gate, const Caller& caller, std::string_view name, uint64_t bytes) {
  if (bytes <= gate.limits().upload_bytes || caller.role == v1::ROLE_WORKER) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("{} is {}, and the daemon's --max-upload is {}; make it smaller, or raise that",
                  Printable(name), ByteSize(bytes), ByteSize(gate.limits().upload_bytes)));
}

}  // namespace kiln
