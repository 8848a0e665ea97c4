#include "service/queue/queue.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/digest.h"
#include "service/messages.h"
#include "service/queue/job_graph.h"
#include "service/queue/result_pages.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

constexpr int kIdDigits = 12;
constexpr size_t kMaxTitleBytes = 200;
constexpr int kDefaultPageSize = 50;
constexpr int kMaxPageSize = 1000;
constexpr int kLogPageSize = 500;

template <typename Result, typename Work>
absl::StatusOr<Result> Transact(Store& store, Work work) {
  absl::StatusOr<Result> result;
  KILN_RETURN_IF_ERROR(
      store.Transact([&](Transaction& transaction) { return (result = work(transaction)).status(); }));
  return result;
}

// Adds the progress, which lives in the leases.
v1::Job Describe(Transaction& store, v1::Job job) {
  const v1::TaskCounts& tasks = job.tasks();
  double done = tasks.succeeded() + tasks.failed() + tasks.skipped();
  if (tasks.running() > 0) {
    for (const LeaseRecord& lease : store.ListLeases(job.id())) done += lease.progress;
  }
  job.set_progress(job.state() == v1::JOB_STATE_SUCCEEDED ? 1 : done / std::max(tasks.total(), 1));
  return job;
}

JobRecord NewJob(const std::string& kind, const v1::SubmitJobRequest& request) {
  JobRecord record;
  record.set_input_folder(request.input_folder());
  record.set_idempotency_key(request.idempotency_key());
  record.set_request_sha256(DigestOf(request.SerializeAsString()));
  v1::Job& job = *record.mutable_job();
  job.set_id(RandomHex(kIdDigits));
  job.set_kind(kind);
  job.set_title(Printable(request.title(), kMaxTitleBytes));
  *job.mutable_options() = request.options();
  return record;
}

v1::Task PlanningTask(const v1::SubmitJobRequest& request) {
  v1::Task task;
  task.set_planning(true);
  *task.mutable_spec() = request.spec();
  *task.mutable_inputs() = request.inputs();
  task.set_device(request.options().device());
  task.set_threads(request.options().threads());
  return task;
}

absl::StatusOr<LeaseRecord> CurrentLease(Transaction& store, const v1::Lease& lease) {
  std::optional<LeaseRecord> current = store.FindLease(lease.job_id(), lease.task());
  if (current && current->attempt == lease.attempt()) return *std::move(current);
  return absl::AbortedError("the lease is over: the job was cancelled, or the task went to another worker");
}

void AppendLog(Transaction& store, const LeaseRecord& lease,
               const google::protobuf::RepeatedPtrField<std::string>& lines) {
  for (const std::string& line : lines) store.AppendLog(lease.job_id, lease.task_name, Printable(line));
}

}  // namespace

template <typename Result, typename Work>
absl::StatusOr<Result> Queue::WithJob(const std::string& id, Work work) {
  return Transact<Result>(store_, [&](Transaction& store) -> absl::StatusOr<Result> {
    const std::optional<JobRecord> record = store.FindJob(id);
    if (!record) {
      return absl::NotFoundError(
          fmt::format("there is no job \"{}\"; `kiln jobs` lists them", Printable(id, 64)));
    }
    return work(store, *record);
  });
}

absl::StatusOr<v1::Job> Queue::Submit(const std::string& kind, const v1::SubmitJobRequest& request) {
  KILN_RETURN_IF_ERROR(ValidateRequest(request));
  const JobRecord record = NewJob(kind, request);
  auto job = Transact<v1::Job>(store_, [&](Transaction& store) -> absl::StatusOr<v1::Job> {
    if (const std::optional<JobRecord> first = store.FindJobByKey(request.idempotency_key())) {
      if (first->request_sha256() == record.request_sha256()) return Describe(store, first->job());
      return absl::AlreadyExistsError("this idempotency key was used for a different request, job " +
                                      first->job().id());
    }
    JobGraph graph(store, cache_, record);
    graph.Start(PlanningTask(request));
    return Describe(store, graph.job());
  });
  changes_.Notify();
  return job;
}

absl::StatusOr<v1::Job> Queue::Get(const std::string& id) {
  return WithJob<v1::Job>(
      id, [](Transaction& store, const JobRecord& record) { return Describe(store, record.job()); });
}

absl::StatusOr<v1::ListJobsResponse> Queue::List(const v1::ListJobsRequest& request) {
  const std::string& token = request.page_token();
  int64_t before = INT64_MAX;
  if (std::from_chars(token.data(), token.data() + token.size(), before).ptr != token.data() + token.size()) {
    return absl::InvalidArgumentError("this page token is not one that ListJobs gave");
  }
  const int size = request.page_size() > 0 ? std::min(request.page_size(), kMaxPageSize) : kDefaultPageSize;
  return Transact<v1::ListJobsResponse>(store_, [&](Transaction& store) {
    v1::ListJobsResponse page;
    const std::vector<JobRecord> records = store.ListJobs(request.state(), before, size + 1);
    for (int i = 0; i < size && i < std::ssize(records); ++i) {
      *page.add_jobs() = Describe(store, records[i].job());
    }
    if (std::ssize(records) > size) page.set_next_page_token(std::to_string(records[size - 1].sequence()));
    return page;
  });
}

absl::StatusOr<v1::Job> Queue::Cancel(const std::string& id) {
  auto job = WithJob<v1::Job>(id, [&](Transaction& store, const JobRecord& record) {
    JobGraph graph(store, cache_, record);
    if (!IsFinished(record.job().state())) graph.Cancel();
    return Describe(store, graph.job());
  });
  changes_.Notify();
  return job;
}

absl::StatusOr<v1::Job> Queue::Retry(const std::string& id) {
  auto job =
      WithJob<v1::Job>(id, [&](Transaction& store, const JobRecord& record) -> absl::StatusOr<v1::Job> {
        const v1::JobState state = record.job().state();
        if (state != v1::JOB_STATE_FAILED && state != v1::JOB_STATE_CANCELLED) {
          return absl::FailedPreconditionError(fmt::format(
              "only a failed or cancelled job can be retried, and the state of {} is {}", id, NameOf(state)));
        }
        JobGraph graph(store, cache_, record);
        graph.Retry();
        return Describe(store, graph.job());
      });
  changes_.Notify();
  return job;
}

absl::StatusOr<v1::ListResultsResponse> Queue::ListResults(const v1::ListResultsRequest& request) {
  return WithJob<v1::ListResultsResponse>(request.id(), [&](Transaction& store, const JobRecord& record) {
    return ReadResultPage(store, record, request.page_token());
  });
}

absl::StatusOr<v1::ReadLogsResponse> Queue::ReadLogs(const v1::ReadLogsRequest& request) {
  return WithJob<v1::ReadLogsResponse>(request.id(), [&](Transaction& store, const JobRecord&) {
    const std::vector<v1::LogLine> lines =
        store.ReadLog(request.id(), request.after_sequence(), kLogPageSize);
    v1::ReadLogsResponse page;
    page.mutable_lines()->Assign(lines.begin(), lines.end());
    return page;
  });
}

absl::StatusOr<v1::ClaimTaskResponse> Queue::Claim(const v1::Worker& worker) {
  const std::vector<std::string> devices(worker.devices().begin(), worker.devices().end());
  auto response = Transact<v1::ClaimTaskResponse>(store_, [&](Transaction& store) {
    v1::ClaimTaskResponse claimed;
    std::optional<TaskRecord> task = store.NextReadyTask(devices);
    std::optional<JobRecord> job = task ? store.FindJob(task->job_id()) : std::nullopt;
    if (!job) return claimed;
    v1::Assignment& assignment = *claimed.mutable_assignment();
    *assignment.mutable_task() =
        JobGraph(store, cache_, *std::move(job)).Lease(*task, worker, store.NowMs() + kLeaseTime.count());
    assignment.set_name(task->planned().name());
    assignment.mutable_lease()->set_job_id(task->job_id());
    assignment.mutable_lease()->set_task(task->index());
    assignment.mutable_lease()->set_attempt(task->attempt());
    return claimed;
  });
  if (response.ok() && response->has_assignment()) changes_.Notify();
  return response;
}

absl::Status Queue::Renew(const v1::RenewLeaseRequest& request) {
  KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
    KILN_ASSIGN_OR_RETURN(LeaseRecord lease, CurrentLease(store, request.lease()));
    lease.progress = request.progress() > 0 ? std::min(request.progress(), 1.0) : 0;
    lease.expires_ms = store.NowMs() + kLeaseTime.count();
    store.PutLease(lease);
    AppendLog(store, lease, request.log());
    return absl::OkStatus();
  }));
  changes_.Notify();
  return absl::OkStatus();
}

absl::Status Queue::Finish(const v1::FinishTaskRequest& request) {
  KILN_RETURN_IF_ERROR(ValidateResult(request.result()));
  const v1::Lease& claimed = request.lease();
  KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
    TaskRecord task = store.FindTask(claimed.job_id(), claimed.task()).value_or(TaskRecord());
    // The worker missed our reply, and is saying it again.
    if (claimed.attempt() > 0 && task.reported_attempt() == claimed.attempt()) return absl::OkStatus();
    KILN_ASSIGN_OR_RETURN(const LeaseRecord lease, CurrentLease(store, claimed));
    AppendLog(store, lease, request.log());
    task.set_reported_attempt(claimed.attempt());
    JobGraph(store, cache_, store.FindJob(lease.job_id).value_or(JobRecord()))
        .Finish(std::move(task), request.result());
    return absl::OkStatus();
  }));
  changes_.Notify();
  return absl::OkStatus();
}

absl::StatusOr<std::vector<LeaseRecord>> Queue::ListLeases() {
  return Transact<std::vector<LeaseRecord>>(store_, [](Transaction& store) { return store.ListLeases(""); });
}

absl::Status Queue::ExpireLeases() {
  bool any_expired = false;
  KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
    for (const LeaseRecord& lease : store.ListLeases("")) {
      if (lease.expires_ms > store.NowMs()) continue;
      any_expired = true;
      JobGraph(store, cache_, store.FindJob(lease.job_id).value_or(JobRecord()))
          .Finish(store.FindTask(lease.job_id, lease.task).value_or(TaskRecord()),
                  FailedResult(v1::TaskResult::OUTCOME_FAULT, "worker-lost", "its worker stopped answering"));
    }
    return absl::OkStatus();
  }));
  if (any_expired) changes_.Notify();
  return absl::OkStatus();
}

absl::Status Queue::ExtendLeases() {
  return store_.Transact([](Transaction& store) {
    for (LeaseRecord& lease : store.ListLeases("")) {
      lease.expires_ms = store.NowMs() + kLeaseTime.count();
      store.PutLease(lease);
    }
    return absl::OkStatus();
  });
}

}  // namespace kiln
