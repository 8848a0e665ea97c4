#include "service/daemon/job_requests.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/build_info.h"
#include "base/text.h"
#include "jobs/kit/command_line.h"
#include "jobs/kit/spec_checks.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

absl::StatusOr<const JobKind*> FindKind(std::span<const JobKind> kinds, const std::string& name_or_url) {
  for (const JobKind& kind : kinds) {
    if (name_or_url == kind.name || name_or_url.ends_with('/' + kind.spec->GetTypeName())) return &kind;
  }
  return absl::InvalidArgumentError(
      fmt::format("\"{}\" is not a kind of job that this daemon knows", Printable(name_or_url, 200)));
}

// Replaces the request's command line with the spec and the options that it means.
absl::Status ApplyCommandLine(std::span<const JobKind> kinds, v1::SubmitJobRequest& request) {
  KILN_RETURN_IF_ERROR(Require(!request.has_spec(), "give a spec or a command, not both"));
  KILN_ASSIGN_OR_RETURN(const JobKind* kind, FindKind(kinds, request.command().kind()));
  const auto is_folder = [&](std::string_view path) {
    return std::ranges::find(request.inputs(), path, &v1::File::path) == request.inputs().end();
  };
  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Message> spec,
                        ParseCommandLine(*kind, request.command(), is_folder, *request.mutable_options()));
  request.mutable_spec()->PackFrom(*spec);
  request.clear_command();
  return SettleTags(*request.mutable_options());
}

// Checks the spec, and rewrites it in the one form that cache keys expect. Returns the kind's name.
absl::StatusOr<std::string> AdmitSpec(std::span<const JobKind> kinds, v1::SubmitJobRequest& request) {
  KILN_ASSIGN_OR_RETURN(const JobKind* kind, FindKind(kinds, request.spec().type_url()));
  const std::unique_ptr<Message> spec = UnpackSpec(request.spec());
  if (!spec) return absl::InvalidArgumentError("the spec is damaged");
  if (DropUnknownFields(*spec)) {
    return absl::InvalidArgumentError(
        "the spec uses an option that this daemon does not know; upgrade the daemon");
  }
  KILN_RETURN_IF_ERROR(kind->Validate(*spec));
  if (request.draft() && kind->make_draft != nullptr) kind->make_draft(*spec);
  request.mutable_spec()->PackFrom(*spec);
  return kind->name;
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

absl::Status CheckIncoming(const DaemonParts& parts, const Caller& caller, const v1::Blob& blob) {
  KILN_RETURN_IF_ERROR(ValidateBlob(blob));
  return parts.gate.CheckUploadSize(caller, blob.sha256(), blob.size_bytes());
}

absl::StatusOr<v1::FindMissingBlobsResponse> FindMissingFor(const DaemonParts& parts, const Caller& caller,
                                                            const v1::FindMissingBlobsRequest& request) {
  KILN_RETURN_IF_ERROR(ValidateFileCount(request.blobs_size()));
  const std::vector<v1::Blob> blobs(request.blobs().begin(), request.blobs().end());
  for (const v1::Blob& blob : blobs) KILN_RETURN_IF_ERROR(CheckIncoming(parts, caller, blob));
  KILN_ASSIGN_OR_RETURN(const std::vector<v1::Blob> missing, parts.blobs.FindMissing(blobs));
  v1::FindMissingBlobsResponse response;
  response.mutable_missing()->Assign(missing.begin(), missing.end());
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
  if (request.has_command()) KILN_RETURN_IF_ERROR(ApplyCommandLine(parts.kinds, request));
  KILN_ASSIGN_OR_RETURN(const std::string kind, AdmitSpec(parts.kinds, request));
  if (!caller.name.empty()) request.set_owner(caller.name);
  return parts.queue.Submit(kind, request);
}

absl::StatusOr<v1::CommandLine> CommandLineOfJob(const std::string& id, const DaemonParts& parts) {
  KILN_ASSIGN_OR_RETURN(const v1::Job job, parts.queue.Get(id));
  KILN_ASSIGN_OR_RETURN(const JobKind* kind, FindKind(parts.kinds, job.kind()));
  KILN_ASSIGN_OR_RETURN(const google::protobuf::Any packed, parts.queue.GetSpec(id));
  const std::unique_ptr<Message> spec = UnpackSpec(packed);
  if (!spec || DropUnknownFields(*spec))
    return absl::FailedPreconditionError("the job has an option that this daemon does not know; upgrade it");
  return CommandLineOf(*kind, *spec, job.options());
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
