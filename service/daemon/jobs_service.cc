#include <google/protobuf/util/message_differencer.h>

#include <atomic>

#include "kiln/v1/jobs.grpc.pb.h"
#include "service/daemon/admission.h"
#include "service/daemon/job_requests.h"
#include "service/messages.h"

namespace kiln {
namespace {

using grpc::ServerContext;

// One WatchJob stream. It deletes itself when gRPC is done with it.
class Watch : public grpc::ServerWriteReactor<v1::Job> {
 public:
  Watch(const DaemonParts& parts, grpc::CallbackServerContext& context, std::string id)
      : parts_(parts), context_(context), id_(std::move(id)) {}

  // Returns true once the stream has ended.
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

class JobsService final
    : public GatedService<v1::Jobs::WithCallbackMethod_WatchJob<v1::Jobs::Service>, v1::ROLE_CLIENT> {
 public:
  using GatedService::GatedService;

  grpc::Status SubmitJob(ServerContext* context, const v1::SubmitJobRequest* request,
                         v1::Job* response) override {
    return Answer(context, response,
                  [&](const Caller& caller) { return SubmitJobFor(caller, *request, parts_); });
  }

  grpc::Status GetJob(ServerContext* context, const v1::GetJobRequest* request, v1::Job* response) override {
    return Answer(context, response, [&](const Caller&) { return parts_.queue.Get(request->id()); });
  }

  grpc::Status GetCommandLine(ServerContext* context, const v1::GetJobRequest* request,
                              v1::CommandLine* response) override {
    return Answer(context, response, [&](const Caller&) { return CommandLineOfJob(request->id(), parts_); });
  }

  grpc::Status ListJobs(ServerContext* context, const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* response) override {
    return Answer(context, response, [&](const Caller&) { return parts_.queue.List(*request); });
  }

  grpc::ServerWriteReactor<v1::Job>* WatchJob(grpc::CallbackServerContext* context,
                                              const v1::WatchJobRequest* request) override {
    auto* watch = new Watch(parts_, *context, request->id());
    parts_.watches.Add([watch] { return watch->Poll(); });
    return watch;
  }

  grpc::Status CancelJob(ServerContext* context, const v1::CancelJobRequest* request,
                         v1::Job* response) override {
    return Answer(context, response,
                  [&](const Caller& caller) { return CancelJobFor(caller, request->id(), parts_); });
  }

  grpc::Status RetryJob(ServerContext* context, const v1::RetryJobRequest* request,
                        v1::Job* response) override {
    return Answer(context, response,
                  [&](const Caller& caller) { return RetryJobFor(caller, request->id(), parts_); });
  }

  grpc::Status SetJobPriority(ServerContext* context, const v1::SetJobPriorityRequest* request,
                              v1::Job* response) override {
    return Answer(context, response,
                  [&](const Caller& caller) { return SetJobPriorityFor(caller, *request, parts_); });
  }

  grpc::Status ListResults(ServerContext* context, const v1::ListResultsRequest* request,
                           v1::ListResultsResponse* response) override {
    return Answer(context, response, [&](const Caller&) { return parts_.queue.ListResults(*request); });
  }

  grpc::Status ReadLogs(ServerContext* context, const v1::ReadLogsRequest* request,
                        v1::ReadLogsResponse* response) override {
    return Answer(context, response, [&](const Caller&) { return parts_.queue.ReadLogs(*request); });
  }

  grpc::Status ListWorkers(ServerContext* context, const v1::ListWorkersRequest*,
                           v1::ListWorkersResponse* response) override {
    return Answer(context, response, [&](const Caller&) { return parts_.queue.ListWorkers(); });
  }

  grpc::Status GetServer(ServerContext* context, const v1::GetServerRequest*, v1::Server* response) override {
    return Answer(context, response, [&](const Caller&) { return DescribeServer(parts_); });
  }

  grpc::Status ListKinds(ServerContext* context, const v1::ListKindsRequest*,
                         v1::ListKindsResponse* response) override {
    return Answer(context, response, [&](const Caller&) { return DescribeKinds(parts_); });
  }
};

}  // namespace

std::unique_ptr<grpc::Service> NewJobsService(const DaemonParts& parts) {
  return std::make_unique<JobsService>(parts);
}

}  // namespace kiln
