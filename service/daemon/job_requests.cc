#include "service/daemon/job_requests.h"

#include <fmt/core.h>

#include "base/build_info.h"
#include "base/text.h"
#include "jobs/kit/spec_checks.h"

namespace kiln {
namespace {

// Checks the spec, and rewrites it in the one form that cache keys expect. Returns the kind's name.
absl::StatusOr<std::string> AdmitSpec(std::span<const JobKind> kinds, google::protobuf::Any& packed) {
  for (const JobKind& kind : kinds) {
    if (!packed.type_url().ends_with('/' + kind.spec->GetTypeName())) continue;
    const std::unique_ptr<google::protobuf::Message> spec = UnpackSpec(packed);
    if (!spec) return absl::InvalidArgumentError("the spec is damaged");
    if (DropUnknownFields(*spec)) {
      return absl::InvalidArgumentError(
          "the spec uses an option that this daemon does not know; upgrade the daemon");
    }
    KILN_RETURN_IF_ERROR(kind.Validate(*spec));
    packed.PackFrom(*spec);
    return kind.name;
  }
  return absl::InvalidArgumentError(
      fmt::format("\"{}\" is not a kind of job that this daemon knows", Printable(packed.type_url(), 200)));
}

absl::Status CheckMayChange(const Caller& caller, const std::string& id, Queue& queue) {
  if (caller.role == v1::ROLE_ADMIN) return absl::OkStatus();
  KILN_ASSIGN_OR_RETURN(const v1::Job job, queue.Get(id));
  if (job.owner() == caller.name) return absl::OkStatus();
  return absl::PermissionDeniedError(
      fmt::format("job {} belongs to \"{}\"; only they or an admin may change it", id, job.owner()));
}

}  // namespace

v1::Server DescribeServer(const DaemonParts& parts) {
  v1::Server server;
  server.set_version(Version());
  server.set_build(BuildId());
  server.set_fault(MessageOf(parts.health.status()));
  for (const JobKind& kind : parts.kinds) server.add_kinds(kind.name);
  return server;
}

v1::ListKindsResponse DescribeKinds(const DaemonParts& parts) {
  v1::ListKindsResponse response;
  for (const JobKind& kind : parts.kinds) *response.add_kinds() = kind.Describe();
  *response.mutable_common_options() = DescribeOptions(v1::CommonCommand());
  return response;
}

absl::StatusOr<v1::Job> SubmitJobFor(const Caller& caller, v1::SubmitJobRequest request,
                                     const DaemonParts& parts) {
  const int most_files = parts.gate.limits().files;
  KILN_RETURN_IF_ERROR(
      Require(request.inputs_size() <= most_files,
              fmt::format("the job has {}, and the daemon's --max-files is {}; split it, or raise that",
                          CountOf(request.inputs_size(), "input"), most_files)));
  for (const v1::File& file : request.inputs())
    KILN_RETURN_IF_ERROR(parts.gate.CheckUploadSize(caller, file.path(), file.blob().size_bytes()));
  KILN_ASSIGN_OR_RETURN(const std::string kind, AdmitSpec(parts.kinds, *request.mutable_spec()));
  if (!caller.name.empty()) request.set_owner(caller.name);
  return parts.queue.Submit(kind, request);
}

absl::StatusOr<v1::Job> CancelJobFor(const Caller& caller, const std::string& id, const DaemonParts& parts) {
  KILN_RETURN_IF_ERROR(CheckMayChange(caller, id, parts.queue));
  return parts.queue.Cancel(id);
}

absl::StatusOr<v1::Job> RetryJobFor(const Caller& caller, const std::string& id, const DaemonParts& parts) {
  KILN_RETURN_IF_ERROR(CheckMayChange(caller, id, parts.queue));
  return parts.queue.Retry(id);
}

absl::StatusOr<v1::Job> SetJobPriorityFor(const Caller& caller, const v1::SetJobPriorityRequest& request,
                                          const DaemonParts& parts) {
  KILN_RETURN_IF_ERROR(CheckMayChange(caller, request.id(), parts.queue));
  return parts.queue.SetPriority(request.id(), request.priority());
}

}  // namespace kiln
