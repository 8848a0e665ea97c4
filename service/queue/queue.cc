#include "service/queue/queue.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/digest.h"
#include "service/messages.h"
#include "service/queue/job_graph.h"
#include "service/queue/result_pages.h"
#include "service/queue/task_records.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

constexpr int kIdDigits = 12;
constexpr size_t kMaxTitleBytes = 200;
constexpr size_t kMaxOwnerBytes = 100;
constexpr int kDefaultPageSize = 50;
constexpr int kMaxPageSize = 1000;
constexpr int kLogPageSize = 500;
constexpr int kDraftPriority = 1000;

JobRecord NewJob(const std::string& kind, const v1::SubmitJobRequest& request) {
  JobRecord record;
  record.set_input_folder(request.input_folder());
  if (!request.idempotency_key().empty())
    record.set_idempotency_key(DigestOf(request.owner() + '\n' + request.idempotency_key()));
  record.set_request_sha256(DigestOf(request.SerializeAsString()));
  v1::Job& job = *record.mutable_job();
  job.set_id(RandomHex(kIdDigits));
  job.set_kind(kind);
  job.set_title(Printable(request.title(), kMaxTitleBytes));
  job.set_owner(Printable(request.owner(), kMaxOwnerBytes));
  *job.mutable_options() = request.options();
  job.set_draft(request.draft());
  // Someone is watching a draft, and waiting.
  if (request.draft())
    job.mutable_options()->set_priority(std::max(job.options().priority(), kDraftPriority));
  return record;
}

v1::Task PlanningTask(const v1::SubmitJobRequest& request, bool is_shared) {
  v1::Task task;
  task.set_planning(true);
  task.set_shared(is_shared);
  *task.mutable_spec() = request.spec();
  *task.mutable_inputs() = request.inputs();
  task.set_device(request.options().device());
  task.set_threads(request.options().threads());
  return task;
}

absl::Status CheckRoom(Transaction& store, const std::string& owner, int64_t most) {
  if (most == INT64_MAX || store.CountUnfinishedJobs(owner) < most) return absl::OkStatus();
  return TryAgainIn(
      1000,
      fmt::format("{} already has {} waiting or running, which is the daemon's --max-queued; wait for some, "
                  "or cancel them",
                  owner.empty() ? "the submitter" : owner, CountOf(most, "job")));
}

}  // namespace

Queue::Queue(Store& store, ResultStore& results, QueueOptions options)
    : store_(store), results_(results), options_(std::move(options)) {
  store_.Listen([this] {
    job_changes_.Notify();
    new_work_.Notify();
  });
}

absl::Status Queue::Run(const std::function<absl::Status(QueueTransaction&)>& work) {
  const std::shared_ptr<const WorkerPool> pool = registry_.pool();
  ResultCache cache(results_);
  std::vector<Event> events;
  bool has_new_work = false;
  const auto attempt = [&](Transaction& store) {
    QueueTransaction txn{store, cache, *pool, options_.build, options_.is_shared};
    const absl::Status status = work(txn);
    events = std::move(txn.events);
    has_new_work = txn.has_new_work;
    return cache.has_guesses() ? absl::UnknownError("it must be run again") : status;
  };
  absl::Status status = store_.Transact(attempt);
  for (; cache.has_guesses(); status = store_.Transact(attempt)) cache.CheckGuesses();
  KILN_RETURN_IF_ERROR(status);
  if (has_new_work) new_work_.Notify();
  if (has_new_work || !events.empty()) job_changes_.Notify();
  for (const Event& event : events) options_.on_event(event);
  return absl::OkStatus();
}

v1::Job Queue::Describe(QueueTransaction& txn, const JobRecord& record) const {
  v1::Job job = record.job();
  const v1::TaskCounts& tasks = job.tasks();
  double done = tasks.succeeded() + tasks.failed() + tasks.skipped();
  if (txn.is_shared && !IsFinished(job.state())) job.set_waiting_for(WhyWaiting(record, txn.pool));
  if (tasks.running() > 0 || (!record.planned() && job.state() == v1::JOB_STATE_RUNNING)) {
    for (const LeaseRecord& lease : txn.store.ListLeases(job.id())) {
      if (record.planned()) done += lease.progress;
      if (!lease.waiting_for.empty()) job.set_waiting_for(lease.waiting_for);
    }
  }
  job.set_progress(job.state() == v1::JOB_STATE_SUCCEEDED ? 1 : done / std::max(tasks.total(), 1));
  if (!options_.job_url_start.empty()) job.set_url(options_.job_url_start + job.id());
  return job;
}

absl::StatusOr<JobRecord> Queue::FindJob(QueueTransaction& txn, const std::string& id, bool lock) {
  // This leaves every real id as it is.
  const std::string plain = Printable(id, 64);
  if (std::optional<JobRecord> record = lock ? txn.store.LockJob(plain) : txn.store.FindJob(plain))
    return *std::move(record);
  return absl::NotFoundError(fmt::format("there is no job \"{}\"; `kiln jobs` lists them", plain));
}

absl::StatusOr<v1::Job> Queue::Submit(const std::string& kind, const v1::SubmitJobRequest& request) {
  KILN_RETURN_IF_ERROR(ValidateRequest(request));
  return RunFor<v1::Job>(
      [&, fresh = NewJob(kind, request)](QueueTransaction& txn) -> absl::StatusOr<v1::Job> {
        JobRecord record = fresh;
        const std::string& key = record.idempotency_key();
        if (const std::optional<JobRecord> first = key.empty() ? std::nullopt : txn.store.FindJobByKey(key)) {
          if (first->request_sha256() == record.request_sha256()) return Describe(txn, *first);
          return absl::AlreadyExistsError("this idempotency key was used for a different request, job " +
                                          first->job().id());
        }
        KILN_RETURN_IF_ERROR(CheckRoom(txn.store, record.job().owner(), options_.max_unfinished_per_owner));
        txn.store.InsertJob(record);
        KILN_RETURN_IF_ERROR(RequireUploaded(results_.Hold(txn.store, record, request.inputs())));
        // A local run's inputs stay where they are.
        if (const v1::File* lost = txn.is_shared ? txn.cache.FindLost(request.inputs()) : nullptr)
          return txn.cache.failure().ok() ? RequireUploaded(lost) : txn.cache.failure();
        JobGraph graph(txn, std::move(record));
        graph.Start(PlanningTask(request, txn.is_shared));
        return Describe(txn, graph.record());
      });
}

absl::StatusOr<v1::Job> Queue::Get(const std::string& id) {
  return RunFor<v1::Job>([&](QueueTransaction& txn) -> absl::StatusOr<v1::Job> {
    KILN_ASSIGN_OR_RETURN(const JobRecord record, FindJob(txn, id));
    return Describe(txn, record);
  });
}

absl::StatusOr<google::protobuf::Any> Queue::GetSpec(const std::string& id) {
  return RunFor<google::protobuf::Any>([&](QueueTransaction& txn) -> absl::StatusOr<google::protobuf::Any> {
    KILN_RETURN_IF_ERROR(FindJob(txn, id).status());
    return txn.store.FindTask(id, kPlanningTask).value_or(TaskRecord()).task().spec();
  });
}

absl::StatusOr<v1::ListJobsResponse> Queue::List(const v1::ListJobsRequest& request) {
  const std::string& token = request.page_token();
  int64_t before = INT64_MAX;
  if (std::from_chars(token.data(), token.data() + token.size(), before).ptr != token.data() + token.size()) {
    return absl::InvalidArgumentError("this page token is not one that ListJobs gave");
  }
  const int size = request.page_size() > 0 ? std::min(request.page_size(), kMaxPageSize) : kDefaultPageSize;
  return RunFor<v1::ListJobsResponse>([&](QueueTransaction& txn) {
    v1::ListJobsResponse page;
    const std::vector<JobRecord> records = txn.store.ListJobs(request, before, size + 1);
    for (int i = 0; i < size && i < std::ssize(records); ++i) *page.add_jobs() = Describe(txn, records[i]);
    if (std::ssize(records) > size) page.set_next_page_token(std::to_string(records[size - 1].sequence()));
    return page;
  });
}

absl::StatusOr<v1::Job> Queue::Cancel(const std::string& id) {
  return RunFor<v1::Job>([&](QueueTransaction& txn) -> absl::StatusOr<v1::Job> {
    KILN_ASSIGN_OR_RETURN(JobRecord record, FindJob(txn, id, /*lock=*/true));
    JobGraph graph(txn, std::move(record));
    if (!IsFinished(graph.job().state())) graph.Cancel();
    return Describe(txn, graph.record());
  });
}

absl::StatusOr<v1::Job> Queue::Retry(const std::string& id) {
  return RunFor<v1::Job>([&](QueueTransaction& txn) -> absl::StatusOr<v1::Job> {
    KILN_ASSIGN_OR_RETURN(JobRecord record, FindJob(txn, id, /*lock=*/true));
    const v1::JobState state = record.job().state();
    if (state != v1::JOB_STATE_FAILED && state != v1::JOB_STATE_CANCELLED) {
      return absl::FailedPreconditionError(fmt::format(
          "only a failed or cancelled job can be retried, and the state of {} is {}", id, NameOf(state)));
    }
    KILN_RETURN_IF_ERROR(CheckRoom(txn.store, record.job().owner(), options_.max_unfinished_per_owner));
    JobGraph graph(txn, std::move(record));
    graph.Retry();
    return Describe(txn, graph.record());
  });
}

absl::StatusOr<v1::Job> Queue::SetPriority(const std::string& id, int priority) {
  return RunFor<v1::Job>([&](QueueTransaction& txn) -> absl::StatusOr<v1::Job> {
    KILN_ASSIGN_OR_RETURN(JobRecord record, FindJob(txn, id, /*lock=*/true));
    if (IsFinished(record.job().state()))
      return absl::FailedPreconditionError(
          fmt::format("job {} has finished, so its priority no longer matters", id));
    JobGraph graph(txn, std::move(record));
    graph.SetPriority(priority);
    return Describe(txn, graph.record());
  });
}

absl::StatusOr<std::string> Queue::Preview(const std::string& id) {
  return RunFor<std::string>([&](QueueTransaction& txn) { return txn.store.FindPreview(Printable(id, 64)); });
}

absl::StatusOr<v1::ListResultsResponse> Queue::ListResults(const v1::ListResultsRequest& request) {
  return RunFor<v1::ListResultsResponse>(
      [&](QueueTransaction& txn) -> absl::StatusOr<v1::ListResultsResponse> {
        KILN_ASSIGN_OR_RETURN(const JobRecord record, FindJob(txn, request.id()));
        return ReadResultPage(txn.store, record, request);
      });
}

absl::StatusOr<v1::ReadLogsResponse> Queue::ReadLogs(const v1::ReadLogsRequest& request) {
  return RunFor<v1::ReadLogsResponse>([&](QueueTransaction& txn) -> absl::StatusOr<v1::ReadLogsResponse> {
    KILN_RETURN_IF_ERROR(FindJob(txn, request.id()).status());
    const std::vector<v1::LogLine> lines =
        txn.store.ReadLog(request.id(), request.after_sequence(), kLogPageSize);
    v1::ReadLogsResponse page;
    page.mutable_lines()->Assign(lines.begin(), lines.end());
    return page;
  });
}

}  // namespace kiln
