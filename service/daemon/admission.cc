#include "service/daemon/admission.h"

#include <fmt/core.h>

#include "base/text.h"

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
  context.AddTrailingMetadata(kRetryAfterKey, std::to_string(wait->count()));
  return absl::ResourceExhaustedError(
      fmt::format("over {} a second, which is the daemon's --max-rate; slow down, and try again",
                  CountOf(gate.limits().requests_per_second, "request")));
}

absl::Status CheckUploadSize(const Gate& gate, const Caller& caller, std::string_view name, uint64_t bytes) {
  if (bytes <= gate.limits().upload_bytes || caller.role == v1::ROLE_WORKER) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("{} is {}, and the daemon's --max-upload is {}; make it smaller, or raise that",
                  Printable(name), ByteSize(bytes), ByteSize(gate.limits().upload_bytes)));
}

}  // namespace kiln
