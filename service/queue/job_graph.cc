#include "service/queue/job_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "service/messages.h"
#include "service/queue/placement.h"
#include "service/queue/task_records.h"

namespace kiln {
namespace {

using internal::TaskState;

void Tally(v1::TaskCounts& counts, TaskState state, int change) {
  if (state == internal::TASK_STATE_RUNNING) counts.set_running(counts.running() + change);
  if (state == internal::TASK_STATE_SUCCEEDED) counts.set_succeeded(counts.succeeded() + change);
  if (state == internal::TASK_STATE_FAILED) counts.set_failed(counts.failed() + change);
  if (state == internal::TASK_STATE_SKIPPED) counts.set_skipped(counts.skipped() + change);
}

void AddStats(const v1::TaskResult& result, int sign, v1::Job& job) {
  for (const auto& [name, amount] : result.stats()) (*job.mutable_stats())[name] += sign * amount;
}

}  // namespace

void JobGraph::Start(const v1::Task& planning) {
  record_.mutable_job()->set_submitted_unix_ms(store_.NowMs());
  SetJobState(v1::JOB_STATE_QUEUED);
  TaskRecord task;
  task.set_job_id(job().id());
  task.mutable_planned()->set_name("plan");
  *task.mutable_task() = planning;
  Release(std::move(task));
  Settle();
}

std::optional<v1::Assignment> JobGraph::Lease(TaskRecord task, const v1::Worker& worker,
                                              const std::string& holder, int64_t expires_ms) {
  v1::Assignment assignment;
  const v1::Task& whole = *assignment.mutable_task() = WithDependencies(store_, task);
  const bool merges = txn_.is_shared && !job().options().no_cache();
  const LeaseRecord lease{job().id(),
                          task.index(),
                          task.attempt() + 1,
                          task.planned().name(),
                          worker.id(),
                          worker.name(),
                          merges ? ResultCache::KeyOf(whole, "on " + whole.device()) : "",
                          0,
                          expires_ms,
                          holder};
  // The lease comes before the cache, so that an identical task cannot end unseen between the two.
  if (!store_.AddLease(lease)) {
    record_.set_followed_job(store_.FindLeaseByKey(lease.key).value_or(lease).job_id);
    Log(lease.task_name, {.text = "waiting for the same task of job " + record_.followed_job()});
    task.set_followed_key(lease.key);
    SetState(task, internal::TASK_STATE_FOLLOWING);
  } else if (merges && TakeFromCache(task, whole)) {
    store_.DeleteLease(job().id(), task.index());
  } else {
    if (task.planned().has_first_part()) TieRenderer(RendererFor(worker, whole.device()));
    Log(lease.task_name, {.type = Event::kTaskStarted,
                          .text = fmt::format("attempt {} started on {}", lease.attempt, worker.name()),
                          .seconds = SecondsSince(task.since_ms()),
                          .worker = worker.name()});
    task.set_attempt(lease.attempt);
    SetState(task, internal::TASK_STATE_RUNNING);
    if (job().state() == v1::JOB_STATE_QUEUED) SetJobState(v1::JOB_STATE_RUNNING);
  }
  if (task.state() != internal::TASK_STATE_RUNNING) return std::nullopt;
  assignment.set_name(lease.task_name);
  assignment.mutable_lease()->set_job_id(lease.job_id);
  assignment.mutable_lease()->set_task(lease.task);
  assignment.mutable_lease()->set_attempt(lease.attempt);
  return assignment;
}

void JobGraph::Finish(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result) {
  store_.DeleteLease(job().id(), task.index());
  worker_name_ = lease.worker_name;
  switch (result.outcome()) {
    case v1::TaskResult::OUTCOME_SUCCEEDED:
      Accept(std::move(task), lease, result);
      break;
    case v1::TaskResult::OUTCOME_REFUSED:
      Refuse(std::move(task), lease, result);
      break;
    case v1::TaskResult::OUTCOME_HANDED_BACK:
      TakeBack(std::move(task), lease, result);
      break;
    default:
      Fault(std::move(task), lease, AsFailure(result, v1::TaskResult::OUTCOME_FAULT));
  }
}

void JobGraph::StopFollowing(const std::vector<int>& tasks) {
  for (const int index : tasks) {
    std::optional<TaskRecord> task = store_.FindTask(job().id(), index);
    if (task && task->state() == internal::TASK_STATE_FOLLOWING) Release(*std::move(task));
  }
  Settle();
}

void JobGraph::StartOver() {
  TaskRecord planning = store_.FindTask(job().id(), kPlanningTask).value_or(TaskRecord());
  int attempts = 1;
  ForEachTask(store_, record_,
              [&](const TaskRecord& task) { attempts = std::max(attempts, task.attempt()); });
  Log("", {.text = "starts over, as no worker has the build or the renderer that began it"});
  store_.DeleteTasks(job().id());
  record_.set_earlier_attempts(attempts);
  record_.clear_planned();
  record_.clear_build();
  record_.clear_part_renderer();
  record_.clear_following();
  record_.mutable_job()->clear_tasks();
  record_.mutable_job()->clear_stats();
  record_.mutable_job()->clear_renderer();
  record_.mutable_job()->clear_faulted();
  planning.clear_result();
  SetJobState(v1::JOB_STATE_QUEUED);
  Release(std::move(planning));
  Settle();
}

void JobGraph::CancelTasks() {
  ForEachTask(store_, record_, [&](TaskRecord& task) {
    const TaskState state = task.state();
    if (state == internal::TASK_STATE_RUNNING) store_.DeleteLease(job().id(), task.index());
    if (state != internal::TASK_STATE_SUCCEEDED && state != internal::TASK_STATE_FAILED &&
        state != internal::TASK_STATE_SKIPPED) {
      SetState(task, internal::TASK_STATE_CANCELLED);
    }
  });
}

void JobGraph::Cancel() {
  CancelTasks();
  SetJobState(v1::JOB_STATE_CANCELLED);
  Settle();
}

void JobGraph::Retry() {
  record_.mutable_job()->set_faulted(false);
  SetJobState(v1::JOB_STATE_QUEUED);
  ForEachTask(store_, record_, [&](TaskRecord& task) {
    if (task.state() == internal::TASK_STATE_SUCCEEDED) return;
    AddStats(task.result(), -1, *record_.mutable_job());
    task.clear_result();
    task.clear_faults();
    // Whatever was wrong may since have been mended on every worker.
    task.clear_faulted_on();
    task.clear_full_on();
    SetState(task, internal::TASK_STATE_BLOCKED);
    if (task.unmet_dependencies() == 0) unblocked_.push_back(task.index());
  });
  Settle();
}

void JobGraph::SetPriority(int priority) {
  record_.mutable_job()->mutable_options()->set_priority(priority);
  Log("", {.text = fmt::format("now has priority {}", priority)});
  ForEachTask(store_, record_, [&](TaskRecord& task) {
    if (!task.has_lane()) return;
    task.mutable_lane()->set_priority(priority);
    store_.PutTask(record_, task);
  });
  txn_.has_new_work = true;
  store_.Announce();
  Settle();
}

void JobGraph::Release(TaskRecord task) {
  if (job().options().no_cache() || !TakeFromCache(task, WithDependencies(store_, task)))
    SetState(task, internal::TASK_STATE_READY);
}

bool JobGraph::TakeFromCache(TaskRecord& task, const v1::Task& whole) {
  const bool is_part = task.planned().has_first_part();
  // After a new start, a cached part could tie the job to the same absent renderer.
  if (is_part && record_.part_renderer().empty() && record_.earlier_attempts() > 0) return false;
  for (const std::string& build : UsableBuilds(record_, txn_.pool, txn_.build)) {
    std::optional<CachedResult> cached =
        txn_.cache.Find(store_, record_, whole, build, is_part ? record_.part_renderer() : "");
    if (!cached) continue;
    const v1::Fingerprint& made_on = cached->result.fingerprint();
    if (is_part) TieRenderer(RendererWithDriver(made_on.renderer(), made_on.driver()));
    const std::string origin = fmt::format(", from job {} on {}", cached->job_id, cached->worker_name);
    Log(task.planned().name(),
        {.type = Event::kCacheHit, .text = "found in the cache" + (cached->job_id.empty() ? "" : origin)});
    task.set_cache_key(ResultCache::KeyOf(whole, build));
    Conclude(task, std::move(cached->result), /*cached=*/true);
    return true;
  }
  return false;
}

void JobGraph::TieRenderer(const std::string& renderer) {
  if (!record_.part_renderer().empty()) return;
  record_.set_part_renderer(renderer);
  ForEachTask(store_, record_, [&](TaskRecord& task) {
    if (!task.has_lane() || !task.planned().has_first_part()) return;
    task.mutable_lane()->set_renderer(renderer);
    store_.PutTask(record_, task);
  });
}

void JobGraph::Accept(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result) {
  task.set_cache_key(ResultCache::KeyOf(WithDependencies(store_, task), result.fingerprint().build()));
  txn_.cache.results().Save(store_, task.cache_key(), {result, job().id(), lease.worker_name});
  // Only now is it clear that the earlier workers were at fault, and not the task.
  for (const std::string& id : std::set(task.faulted_on().begin(), task.faulted_on().end())) {
    if (id != lease.worker_id) store_.AddStrike(id);
  }
  // Planning draws nothing, so it says little of a worker's health.
  if (const WorkerRecord* worker = txn_.pool.Find(lease.worker_id);
      worker != nullptr && worker->strikes > 0 && task.index() != kPlanningTask) {
    store_.ClearStrikes(lease.worker_id);
  }
  Conclude(task, result, /*cached=*/false);
}

void JobGraph::Conclude(TaskRecord& task, v1::TaskResult result, bool cached) {
  if (job().options().strict()) result = WithWarningsAsErrors(std::move(result));
  if (IsLaterPart(task)) result.clear_stats();
  AddStats(result, 1, *record_.mutable_job());
  *task.mutable_result() = std::move(result);
  task.result().outcome() == v1::TaskResult::OUTCOME_SUCCEEDED ? Succeed(task, cached) : Fail(task);
}

void JobGraph::Succeed(TaskRecord& task, bool cached) {
  if (!cached) LogEnd(task, "succeeded", "succeeded");
  v1::Job& job = *record_.mutable_job();
  if (task.index() == kPlanningTask) {
    record_.set_build(Printable(task.result().fingerprint().build(), 64));
    AddTasks(task.task(), task.result().plan());
  } else if (cached) {
    job.mutable_tasks()->set_cached(job.tasks().cached() + 1);
  }
  task.set_rebuilt(!cached && task.index() != kPlanningTask);
  if (task.result().has_plan()) task.mutable_result()->mutable_plan()->clear_tasks();
  SetState(task, internal::TASK_STATE_SUCCEEDED);
  if (job.renderer().empty()) job.set_renderer(task.result().fingerprint().renderer());

  for (const int index : task.dependants()) ++newly_met_[index];
}

void JobGraph::UnblockDependants() {
  for (const auto& [index, met] : std::exchange(newly_met_, {})) {
    std::optional<TaskRecord> dependant = store_.FindTask(job().id(), index);
    if (!dependant) continue;
    dependant->set_unmet_dependencies(dependant->unmet_dependencies() - met);
    store_.PutTask(record_, *dependant);
    if (dependant->unmet_dependencies() == 0) unblocked_.push_back(index);
  }
}

void JobGraph::Fail(TaskRecord& task) {
  LogEnd(task, "failed", "failed: " + FirstError(task.result()));
  SetState(task, internal::TASK_STATE_FAILED);
  if (task.index() == kPlanningTask) SetJobState(v1::JOB_STATE_FAILED);
  std::vector<int> doomed(task.dependants().begin(), task.dependants().end());
  while (!doomed.empty()) {
    std::optional<TaskRecord> dependant = store_.FindTask(job().id(), doomed.back());
    doomed.pop_back();
    if (!dependant || dependant->state() != internal::TASK_STATE_BLOCKED) continue;
    Log(dependant->planned().name(),
        {.text = fmt::format("skipped, since {} failed", task.planned().name())});
    SetState(*dependant, internal::TASK_STATE_SKIPPED);
    doomed.insert(doomed.end(), dependant->dependants().begin(), dependant->dependants().end());
  }
}

void JobGraph::AddTasks(const v1::Task& planning, const v1::Plan& plan) {
  record_.set_planned(true);
  record_.mutable_job()->mutable_tasks()->set_total(plan.tasks_size());
  std::vector<TaskRecord> tasks = RecordsOfPlan(record_, planning, plan);
  for (const TaskRecord& task : tasks) {
    if (task.unmet_dependencies() > 0) store_.PutTask(record_, task);
  }
  for (TaskRecord& task : tasks) {
    if (task.unmet_dependencies() == 0) Release(std::move(task));
  }
}

void JobGraph::Refuse(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result) {
  const WorkerRecord* worker = txn_.pool.Find(lease.worker_id);
  if (HasProblem(result, kMemoryCap) && worker != nullptr && worker->worker.memory_bytes() > 0) {
    task.set_exceeded_memory_bytes(std::max(task.exceeded_memory_bytes(), worker->worker.memory_bytes()));
    if (HasEligibleWorker(LaneOf(record_, task), txn_.pool)) {
      LogEnd(task, "retried",
             fmt::format("needs over {} of memory, and goes to a larger worker",
                         ByteSize(task.exceeded_memory_bytes())));
      return SetState(task, internal::TASK_STATE_READY);
    }
  }
  Conclude(task, WithCapsExplained(AsFailure(result, result.outcome()), task.planned()), /*cached=*/false);
}

void JobGraph::TakeBack(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result) {
  const bool is_full = HasProblem(result, kDiskFull);
  if (is_full) task.add_full_on(lease.worker_id);
  LogEnd(task, "handed_back",
         is_full ? "handed back by a worker whose disk is full: " + FirstError(result)
                 : "handed back by a worker that is stopping");
  SetState(task, internal::TASK_STATE_READY, is_full ? lease.worker_id : "");
}

void JobGraph::Fault(TaskRecord task, const LeaseRecord& lease, v1::TaskResult result) {
  // The worker has waited long already, and every other task would meet the same failing store.
  if (HasProblem(result, kStoreFailed)) {
    record_.mutable_job()->set_faulted(true);
    Conclude(task, std::move(result), /*cached=*/false);
    CancelTasks();
    if (!IsFinished(job().state())) SetJobState(v1::JOB_STATE_FAILED);
    return;
  }
  task.set_faults(task.faults() + 1);
  // A lost worker gets no strike, as its silence may be the network's fault or a daemon's.
  if (result.problems().empty() || result.problems(0).code() != kWorkerLost)
    task.add_faulted_on(lease.worker_id);
  if (task.faults() <= kRetries) {
    LogEnd(task, "retried",
           fmt::format("attempt {} will be retried: {}", task.attempt(), FirstError(result)));
    return SetState(task, internal::TASK_STATE_READY, lease.worker_id);
  }
  for (v1::Problem& problem : *result.mutable_problems()) {
    if (problem.severity() != v1::Problem::SEVERITY_ERROR) continue;
    problem.set_message(
        fmt::format("{} failed {} times: {}", task.planned().name(), task.faults(), problem.message()));
  }
  record_.mutable_job()->set_faulted(true);
  Conclude(task, std::move(result), /*cached=*/false);
}

void JobGraph::SetState(TaskRecord& task, TaskState state, const std::string& avoided_worker) {
  for (const auto& [counted, change] : {std::pair(task.state(), -1), {state, 1}}) {
    if (task.index() != kPlanningTask) Tally(*record_.mutable_job()->mutable_tasks(), counted, change);
    if (counted == internal::TASK_STATE_FOLLOWING) record_.set_following(record_.following() + change);
  }
  task.set_state(state);
  task.set_since_ms(store_.NowMs());
  task.clear_lane();
  if (state != internal::TASK_STATE_FOLLOWING) task.clear_followed_key();
  if (state == internal::TASK_STATE_READY) {
    Lane& lane = *task.mutable_lane() = LaneOf(record_, task);
    lane.set_avoided_worker(avoided_worker);
    if (!avoided_worker.empty()) lane.set_avoid_until_ms(store_.NowMs() + kAvoidMs);
    txn_.has_new_work = true;
    store_.Announce();
  }
  store_.PutTask(record_, task);
}

void JobGraph::SetJobState(v1::JobState state) {
  v1::Job& job = *record_.mutable_job();
  job.set_state(state);
  job.set_cached(state == v1::JOB_STATE_SUCCEEDED && job.tasks().cached() == job.tasks().total());
  if (state == v1::JOB_STATE_RUNNING) job.set_started_unix_ms(store_.NowMs());
  job.set_finished_unix_ms(IsFinished(state) ? store_.NowMs() : 0);
  if (IsFinished(state)) store_.Announce();
  Log("", {Event::kJobChanged, NameOf(state), NameOf(state), SecondsSince(job.submitted_unix_ms())});
}

void JobGraph::Settle() {
  UnblockDependants();
  while (!unblocked_.empty()) {
    std::optional<TaskRecord> task = store_.FindTask(job().id(), unblocked_.front());
    unblocked_.pop_front();
    if (task) Release(*std::move(task));
    if (unblocked_.empty()) UnblockDependants();
  }
  const v1::TaskCounts& tasks = job().tasks();
  const bool all_ended =
      record_.planned() && tasks.succeeded() + tasks.failed() + tasks.skipped() == tasks.total();
  if (all_ended && !IsFinished(job().state())) {
    SetJobState(tasks.failed() > 0 ? v1::JOB_STATE_FAILED : v1::JOB_STATE_SUCCEEDED);
  }
  store_.UpdateJob(record_);
}

void JobGraph::Log(const std::string& task, Event event) {
  event.text = Printable(event.text);
  event.job_id = job().id();
  event.kind = job().kind();
  event.task = task;
  store_.AppendLog(event.job_id, task, event.text);
  txn_.events.push_back(std::move(event));
}

// A strict job may also fail a task that it found in the cache.
void JobGraph::LogEnd(const TaskRecord& task, const std::string& outcome, const std::string& text) {
  const bool ran = task.state() == internal::TASK_STATE_RUNNING;
  Log(task.planned().name(), {ran ? Event::kTaskEnded : Event::kOther, text, outcome,
                              SecondsSince(task.since_ms()), ran ? worker_name_ : ""});
}

double JobGraph::SecondsSince(int64_t time_ms) const {
  return static_cast<double>(std::max<int64_t>(store_.NowMs() - time_ms, 0)) / 1000;
}

}  // namespace kiln
