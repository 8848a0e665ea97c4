#include <fmt/core.h>
#include <google/protobuf/util/message_differencer.h>

#include <atomic>

#include "base/build_info.h"
#include "jobs/spec_checks.h"
#include "kiln/v1/jobs.grpc.pb.h"
#include "service/daemon/admission.h"
#include "service/daemon/services.h"
#include "service/messages.h"

namespace kiln {
namespace {

using grpc::ServerContext;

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
    KILN_RETURN_IF_ERROR(kind.validate(*spec));
    packed.PackFrom(*spec);
    return kind.name;
  }
  return absl::InvalidArgumentError(
      fmt::format("\"{}\" is not a kind of job that this daemon knows", Printable(packed.type_url(), 200)));
}

// One WatchJob stream. It deletes itself when gRPC is done with it.
class Watch : public grpc::ServerWriteReactor<v1::Job> {
 public:
  Watch(const DaemonParts& parts, grpc::CallbackServerContext& context, std::string id)
      : parts_(parts), context_(context), id_(std::move(id)) {}

  // A WaitingRoom::Waiter.
  bool Poll() {
    if (writing_) return false;
    absl::StatusOr<v1::Job> job = gone_ ? absl::CancelledError() : Look();
    if (!job.ok() || IsFinished(sent_.state())) {
      Finish(EndCall(context_, job.status()));
      return true;
    }
    if (google::protobuf::util::MessageDifferencer::Equals(*job, sent_)) return false;
    sent_ = *std::move(job);
    writing_ = true;
    StartWrite(&sent_);
    return false;
  }

  void OnWriteDone(bool ok) override {
    if (!ok) gone_ = true;
    writing_ = false;
    parts_.watches.Wake();
  }

  void OnCancel() override { gone_ = true; }
  void OnDone() override { delete this; }

 private:
  // The token is checked every time, so that revoking it ends the stream.
  absl::StatusOr<v1::Job> Look() const {
    KILN_RETURN_IF_ERROR((sent_.id().empty() ? Admit(parts_.gate, context_, v1::ROLE_CLIENT)
                                             : parts_.gate.Admit(AuthorizationOf(context_), v1::ROLE_CLIENT))
                             .status());
    return parts_.queue.Get(id_);
  }

  const DaemonParts& parts_;
  grpc::CallbackServerContext& context_;
  const std::string id_;
  v1::Job sent_;
  std::atomic<bool> writing_ = false;
  std::atomic<bool> gone_ = false;
};

class JobsService final : public v1::Jobs::WithCallbackMethod_WatchJob<v1::Jobs::Service> {
 public:
  explicit JobsService(const DaemonParts& parts) : parts_(parts) {}

  grpc::Status SubmitJob(ServerContext* context, const v1::SubmitJobRequest* request,
                         v1::Job* response) override {
    return Answer(parts_.gate, context, v1::ROLE_CLIENT, response,
                  [&](const Caller& caller) { return Submit(*request, caller); });
  }

  grpc::Status GetJob(ServerContext* context, const v1::GetJobRequest* request, v1::Job* response) override {
    return Answer(parts_.gate, context, v1::ROLE_CLIENT, response,
                  [&](const Caller&) { return parts_.queue.Get(request->id()); });
  }

  grpc::Status ListJobs(ServerContext* context, const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* response) override {
    return Answer(parts_.gate, context, v1::ROLE_CLIENT, response,
                  [&](const Caller&) { return parts_.queue.List(*request); });
  }

  grpc::ServerWriteReactor<v1::Job>* WatchJob(grpc::CallbackServerContext* context,
                                              const v1::WatchJobRequest* request) override {
    auto* watch = new Watch(parts_, *context, request->id());
    parts_.watches.Add([watch](Queue::Glance&) { return watch->Poll(); });
    return watch;
  }

  grpc::Status CancelJob(ServerContext* context, const v1::CancelJobRequest* request,
                         v1::Job* response) override {
    return Answer(parts_.gate, context, v1::ROLE_CLIENT, response,
                  [&](const Caller& caller) { return Change(&Queue::Cancel, request->id(), caller); });
  }

  grpc::Status RetryJob(ServerContext* context, const v1::RetryJobRequest* request,
                        v1::Job* response) override {
    return Answer(parts_.gate, context, v1::ROLE_CLIENT, response,
                  [&](const Caller& caller) { return Change(&Queue::Retry, request->id(), caller); });
  }

  grpc::Status ListResults(ServerContext* context, const v1::ListResultsRequest* request,
                           v1::ListResultsResponse* response) override {
    return Answer(parts_.gate, context, v1::ROLE_CLIENT, response,
                  [&](const Caller&) { return parts_.queue.ListResults(*request); });
  }

  grpc::Status ReadLogs(ServerContext* context, const v1::ReadLogsRequest* request,
                        v1::ReadLogsResponse* response) override {
    return Answer(parts_.gate, context, v1::ROLE_CLIENT, response,
                  [&](const Caller&) { return parts_.queue.ReadLogs(*request); });
  }

  grpc::Status ListWorkers(ServerContext* context, const v1::ListWorkersRequest*,
                           v1::ListWorkersResponse* response) override {
    return Answer(parts_.gate, context, v1::ROLE_CLIENT, response,
                  [&](const Caller&) { return parts_.queue.ListWorkers(); });
  }

  grpc::Status GetServer(ServerContext* context, const v1::GetServerRequest*, v1::Server* response) override {
    return Answer(parts_.gate, context, v1::ROLE_CLIENT, response, [&](const Caller&) { return Describe(); });
  }

 private:
  v1::Server Describe() const {
    v1::Server server;
    server.set_version(Version());
    server.set_build(BuildId());
    for (const JobKind& kind : parts_.kinds) server.add_kinds(kind.name);
    return server;
  }

  absl::StatusOr<v1::Job> Submit(v1::SubmitJobRequest request, const Caller& caller) const {
    KILN_RETURN_IF_ERROR(
        Require(request.inputs_size() <= parts_.gate.limits().files,
                fmt::format("the job has {}, and the daemon's --max-files is {}; split it, or raise that",
                            CountOf(request.inputs_size(), "input"), parts_.gate.limits().files)));
    for (const v1::File& file : request.inputs())
      KILN_RETURN_IF_ERROR(CheckUploadSize(parts_.gate, caller, file.path(), file.blob().size_bytes()));
    KILN_ASSIGN_OR_RETURN(const std::string kind, AdmitSpec(parts_.kinds, *request.mutable_spec()));
    if (!caller.name.empty()) request.set_owner(caller.name);
    return parts_.queue.Submit(kind, request);
  }

  absl::StatusOr<v1::Job> Change(absl::StatusOr<v1::Job> (Queue::*change)(const std::string&),
                                 const std::string& id, const Caller& caller) const {
    if (caller.role != v1::ROLE_ADMIN) {
      KILN_ASSIGN_OR_RETURN(const v1::Job job, parts_.queue.Get(id));
      if (job.owner() != caller.name) {
        return absl::PermissionDeniedError(
            fmt::format("job {} belongs to \"{}\"; only they or an admin may change it", id, job.owner()));
      }
    }
    return (parts_.queue.*change)(id);
  }

  const DaemonParts& parts_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewJobsService(const DaemonParts& parts) {
  return std::make_unique<JobsService>(parts);
}

}  // namespace kiln
