#include <fmt/core.h>
#include <google/protobuf/util/message_differencer.h>
#include <spdlog/spdlog.h>

#include <atomic>

#include "base/build_info.h"
#include "kiln/v1/jobs.grpc.pb.h"
#include "service/daemon/services.h"
#include "service/grpc_status.h"
#include "service/messages.h"

namespace kiln {
namespace {

using grpc::ServerContext;

// Adds what only the daemon knows: whether any worker could take the job.
absl::StatusOr<v1::Job> Explained(absl::StatusOr<v1::Job> job, Roster& roster) {
  if (!job.ok() || IsFinished(job->state())) return job;
  const std::string& device = job->options().device();
  if (!roster.Offers(device)) {
    job->set_waiting_for(device.empty() ? "a worker" : "a worker with --device " + device);
  }
  return job;
}

// Checks the spec, and rewrites it in the one form that cache keys expect. Returns the kind's name.
absl::StatusOr<std::string> AdmitSpec(std::span<const JobKind> kinds, google::protobuf::Any& packed) {
  for (const JobKind& kind : kinds) {
    if (!packed.type_url().ends_with('/' + kind.spec->GetTypeName())) continue;
    const std::unique_ptr<google::protobuf::Message> spec(kind.spec->New());
    if (!packed.UnpackTo(spec.get())) return absl::InvalidArgumentError("the spec is damaged");
    const size_t whole = spec->ByteSizeLong();
    spec->DiscardUnknownFields();
    if (spec->ByteSizeLong() != whole) {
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
  Watch(const DaemonParts& parts, std::string id) : parts_(parts), id_(std::move(id)) {}

  // A WaitingRoom::Waiter.
  bool Poll() {
    if (writing_) return false;
    absl::StatusOr<v1::Job> job =
        gone_ ? absl::CancelledError() : Explained(parts_.queue.Get(id_), parts_.roster);
    if (!job.ok() || IsFinished(sent_.state())) {
      Finish(ToGrpc(job.status()));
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
    parts_.waiting_room.Wake();
  }

  void OnCancel() override { gone_ = true; }
  void OnDone() override { delete this; }

 private:
  const DaemonParts& parts_;
  const std::string id_;
  v1::Job sent_;
  std::atomic<bool> writing_ = false;
  std::atomic<bool> gone_ = false;
};

class JobsService final : public v1::Jobs::WithCallbackMethod_WatchJob<v1::Jobs::Service> {
 public:
  explicit JobsService(const DaemonParts& parts) : parts_(parts) {}

  grpc::Status SubmitJob(ServerContext*, const v1::SubmitJobRequest* request, v1::Job* job) override {
    return Reply(Explained(Submit(*request), parts_.roster), job);
  }

  grpc::Status GetJob(ServerContext*, const v1::GetJobRequest* request, v1::Job* job) override {
    return Reply(Explained(parts_.queue.Get(request->id()), parts_.roster), job);
  }

  grpc::Status ListJobs(ServerContext*, const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* page) override {
    grpc::Status status = Reply(parts_.queue.List(*request), page);
    for (v1::Job& job : *page->mutable_jobs()) job = *Explained(job, parts_.roster);
    return status;
  }

  grpc::ServerWriteReactor<v1::Job>* WatchJob(grpc::CallbackServerContext*,
                                              const v1::WatchJobRequest* request) override {
    auto* watch = new Watch(parts_, request->id());
    parts_.waiting_room.Add([watch] { return watch->Poll(); });
    return watch;
  }

  grpc::Status CancelJob(ServerContext*, const v1::CancelJobRequest* request, v1::Job* job) override {
    return Reply(parts_.queue.Cancel(request->id()), job);
  }

  grpc::Status RetryJob(ServerContext*, const v1::RetryJobRequest* request, v1::Job* job) override {
    return Reply(Explained(parts_.queue.Retry(request->id()), parts_.roster), job);
  }

  grpc::Status ListResults(ServerContext*, const v1::ListResultsRequest* request,
                           v1::ListResultsResponse* page) override {
    return Reply(parts_.queue.ListResults(*request), page);
  }

  grpc::Status ReadLogs(ServerContext*, const v1::ReadLogsRequest* request,
                        v1::ReadLogsResponse* page) override {
    return Reply(parts_.queue.ReadLogs(*request), page);
  }

  grpc::Status ListWorkers(ServerContext*, const v1::ListWorkersRequest*,
                           v1::ListWorkersResponse* list) override {
    const absl::StatusOr<std::vector<LeaseRecord>> leases = parts_.queue.ListLeases();
    if (!leases.ok()) return ToGrpc(leases.status());
    for (const v1::Worker& worker : parts_.roster.Present()) {
      v1::WorkerStatus& status = *list->add_workers();
      *status.mutable_worker() = worker;
      for (const LeaseRecord& lease : *leases) {
        if (lease.worker_id != worker.id()) continue;
        v1::RunningTask& task = *status.add_tasks();
        task.set_job_id(lease.job_id);
        task.set_name(lease.task_name);
        task.set_progress(lease.progress);
      }
    }
    return grpc::Status::OK;
  }

  grpc::Status GetServer(ServerContext*, const v1::GetServerRequest*, v1::Server* server) override {
    server->set_version(Version());
    server->set_build(BuildId());
    for (const JobKind& kind : parts_.kinds) server->add_kinds(kind.name);
    return grpc::Status::OK;
  }

 private:
  absl::StatusOr<v1::Job> Submit(v1::SubmitJobRequest request) const {
    KILN_ASSIGN_OR_RETURN(const std::string kind, AdmitSpec(parts_.kinds, *request.mutable_spec()));
    KILN_RETURN_IF_ERROR(parts_.CheckUploaded(request.inputs()));
    KILN_ASSIGN_OR_RETURN(v1::Job job, parts_.queue.Submit(kind, request));
    spdlog::info("job {}: {} {}", job.id(), kind, job.title());
    return job;
  }

  const DaemonParts& parts_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewJobsService(const DaemonParts& parts) {
  return std::make_unique<JobsService>(parts);
}

}  // namespace kiln
