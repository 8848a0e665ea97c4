#include "service/queue/job_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/tree_path.h"
#include "service/messages.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

using internal::TaskState;

constexpr int kPlanningTask = 0;

bool HasWarnings(const v1::TaskResult& result) {
  return std::any_of(result.problems().begin(), result.problems().end(), [](const v1::Problem& problem) {
    return problem.severity() == v1::Problem::SEVERITY_WARNING;
  });
}

std::string FirstError(const v1::TaskResult& result) {
  for (const v1::Problem& problem : result.problems()) {
    if (problem.severity() == v1::Problem::SEVERITY_ERROR) return problem.message();
  }
  return "no reason given";
}

// A result that failed keeps what it has to say, and no files.
v1::TaskResult AsFailure(const v1::TaskResult& result, v1::TaskResult::Outcome outcome) {
  v1::TaskResult failure;
  failure.set_outcome(outcome);
  *failure.mutable_problems() = result.problems();
  failure.set_report(result.report());
  if (outcome == v1::TaskResult::OUTCOME_REFUSED) *failure.mutable_stats() = result.stats();
  return failure;
}

void Tally(v1::TaskCounts& counts, TaskState state, int change) {
  if (state == internal::TASK_STATE_RUNNING) counts.set_running(counts.running() + change);
  if (state == internal::TASK_STATE_SUCCEEDED) counts.set_succeeded(counts.succeeded() + change);
  if (state == internal::TASK_STATE_FAILED) counts.set_failed(counts.failed() + change);
  if (state == internal::TASK_STATE_SKIPPED) counts.set_skipped(counts.skipped() + change);
}

void AddStats(const v1::TaskResult& result, int sign, v1::Job& job) {
  for (const auto& [name, amount] : result.stats()) (*job.mutable_stats())[name] += sign * amount;
}

using FilesByPath = std::map<std::string, const v1::File*>;

// An input that the job lacks is left out, for the task to report as missing.
TaskRecord RecordOf(const v1::PlannedTask& planned, const v1::Task& planning, const FilesByPath& job_inputs) {
  TaskRecord record;
  *record.mutable_planned() = planned;
  record.mutable_planned()->clear_spec();
  record.mutable_planned()->clear_inputs();
  record.set_unmet_dependencies(planned.dependencies_size());
  v1::Task& task = *record.mutable_task();
  *task.mutable_spec() = planned.spec();
  task.set_device(planning.device());
  task.set_threads(planning.threads());
  for (const std::string& path : planned.inputs()) {
    const auto found = job_inputs.find(JoinPath(planned.root(), path));
    if (found != job_inputs.end()) (*task.add_inputs() = *found->second).set_path(path);
  }
  return record;
}

}  // namespace

void JobGraph::Start(const v1::Task& planning) {
  record_.mutable_job()->set_submitted_unix_ms(store_.NowMs());
  store_.InsertJob(record_);
  SetJobState(v1::JOB_STATE_QUEUED);
  TaskRecord task;
  task.set_job_id(job().id());
  task.mutable_planned()->set_name("plan");
  *task.mutable_task() = planning;
  Release(std::move(task));
  Settle();
}

v1::Task JobGraph::Lease(TaskRecord& task, const v1::Worker& worker, int64_t expires_ms) {
  task.set_attempt(task.attempt() + 1);
  SetState(task, internal::TASK_STATE_RUNNING);
  store_.PutLease(
      {job().id(), task.index(), task.attempt(), task.planned().name(), worker.id(), 0, expires_ms});
  Log(task, fmt::format("attempt {} started on {}", task.attempt(), worker.name()));
  if (job().state() == v1::JOB_STATE_QUEUED) SetJobState(v1::JOB_STATE_RUNNING);
  Settle();
  return WithDependencies(task);
}

void JobGraph::Finish(TaskRecord task, const v1::TaskResult& result) {
  store_.DeleteLease(job().id(), task.index());
  switch (result.outcome()) {
    case v1::TaskResult::OUTCOME_SUCCEEDED:
      cache_.Remember(WithDependencies(task), result);
      Conclude(std::move(task), result, /*cached=*/false);
      break;
    case v1::TaskResult::OUTCOME_REFUSED:
      Conclude(std::move(task), AsFailure(result, result.outcome()), /*cached=*/false);
      break;
    case v1::TaskResult::OUTCOME_HANDED_BACK:
      Log(task, "handed back by a worker that is stopping");
      SetState(task, internal::TASK_STATE_READY);
      break;
    default:
      Fault(std::move(task), AsFailure(result, v1::TaskResult::OUTCOME_FAULT));
  }
  Settle();
}

void JobGraph::Cancel() {
  ForEachTask([&](TaskRecord& task) {
    const TaskState state = task.state();
    if (state == internal::TASK_STATE_RUNNING) store_.DeleteLease(job().id(), task.index());
    if (state == internal::TASK_STATE_RUNNING || state == internal::TASK_STATE_READY ||
        state == internal::TASK_STATE_BLOCKED) {
      SetState(task, internal::TASK_STATE_CANCELLED);
    }
  });
  SetJobState(v1::JOB_STATE_CANCELLED);
  Settle();
}

void JobGraph::Retry() {
  record_.mutable_job()->set_faulted(false);
  SetJobState(v1::JOB_STATE_QUEUED);
  ForEachTask([&](TaskRecord& task) {
    if (task.state() == internal::TASK_STATE_SUCCEEDED) return;
    AddStats(task.result(), -1, *record_.mutable_job());
    task.clear_result();
    task.clear_faults();
    SetState(task, internal::TASK_STATE_BLOCKED);
    if (task.unmet_dependencies() == 0) unblocked_.push_back(task.index());
  });
  Settle();
}

v1::Task JobGraph::WithDependencies(const TaskRecord& task) {
  std::map<std::string, v1::File> files;
  for (const v1::File& file : task.task().inputs()) files[file.path()] = file;
  for (const v1::Dependency& dependency : task.planned().dependencies()) {
    const TaskRecord producer = store_.FindTask(job().id(), dependency.task() + 1).value_or(TaskRecord());
    for (const v1::File& file : producer.result().files()) {
      if (const auto path = PathBelow(dependency.from_folder(), file.path())) {
        files[JoinPath(dependency.folder(), *path)] = file;
      }
    }
  }
  v1::Task whole = task.task();
  whole.clear_inputs();
  for (auto& [path, file] : files) (*whole.add_inputs() = std::move(file)).set_path(path);
  return whole;
}

void JobGraph::Release(TaskRecord task) {
  std::optional<v1::TaskResult> cached =
      job().options().no_cache() ? std::nullopt : cache_.Find(WithDependencies(task));
  // Others can write to a shared cache folder.
  if (cached && ValidateResult(*cached).ok()) {
    return Conclude(std::move(task), *std::move(cached), /*cached=*/true);
  }
  SetState(task, internal::TASK_STATE_READY);
}

void JobGraph::Conclude(TaskRecord task, v1::TaskResult result, bool cached) {
  if (result.outcome() == v1::TaskResult::OUTCOME_SUCCEEDED && job().options().strict() &&
      HasWarnings(result)) {
    result = AsFailure(result, v1::TaskResult::OUTCOME_REFUSED);
    v1::Problem refusal =
        ErrorProblem("strict", "--strict does not allow warnings; mend them, or run without it");
    refusal.set_file(result.problems(0).file());
    *result.add_problems() = refusal;
  }
  AddStats(result, 1, *record_.mutable_job());
  *task.mutable_result() = std::move(result);
  if (task.result().outcome() == v1::TaskResult::OUTCOME_SUCCEEDED) return Succeed(task, cached);
  Fail(task);
}

void JobGraph::Succeed(TaskRecord& task, bool cached) {
  Log(task, cached ? "found in the cache" : "succeeded");
  v1::Job& job = *record_.mutable_job();
  if (task.index() == kPlanningTask) {
    AddTasks(task.task(), task.result().plan());
  } else if (cached) {
    job.mutable_tasks()->set_cached(job.tasks().cached() + 1);
  }
  task.mutable_result()->clear_plan();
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
  Log(task, "failed: " + FirstError(task.result()));
  SetState(task, internal::TASK_STATE_FAILED);
  if (task.index() == kPlanningTask) SetJobState(v1::JOB_STATE_FAILED);
  std::vector<int> doomed(task.dependants().begin(), task.dependants().end());
  while (!doomed.empty()) {
    std::optional<TaskRecord> dependant = store_.FindTask(job().id(), doomed.back());
    doomed.pop_back();
    if (!dependant || dependant->state() != internal::TASK_STATE_BLOCKED) continue;
    Log(*dependant, fmt::format("skipped, since {} failed", task.planned().name()));
    SetState(*dependant, internal::TASK_STATE_SKIPPED);
    doomed.insert(doomed.end(), dependant->dependants().begin(), dependant->dependants().end());
  }
}

void JobGraph::AddTasks(const v1::Task& planning, const v1::Plan& plan) {
  FilesByPath job_inputs;
  for (const v1::File& file : planning.inputs()) job_inputs[file.path()] = &file;
  std::vector<TaskRecord> tasks;
  for (const v1::PlannedTask& planned : plan.tasks()) {
    TaskRecord& task = tasks.emplace_back(RecordOf(planned, planning, job_inputs));
    task.set_job_id(job().id());
    task.set_index(static_cast<int>(tasks.size()));
    for (const v1::Dependency& dependency : planned.dependencies()) {
      tasks[dependency.task()].add_dependants(task.index());
    }
    if (planned.dependencies().empty()) unblocked_.push_back(task.index());
  }
  for (const TaskRecord& task : tasks) store_.PutTask(record_, task);
  record_.set_planned(true);
  record_.mutable_job()->mutable_tasks()->set_total(plan.tasks_size());
}

void JobGraph::Fault(TaskRecord task, v1::TaskResult result) {
  task.set_faults(task.faults() + 1);
  if (task.faults() <= kRetries) {
    Log(task, fmt::format("attempt {} will be retried: {}", task.attempt(), FirstError(result)));
    return SetState(task, internal::TASK_STATE_READY);
  }
  for (v1::Problem& problem : *result.mutable_problems()) {
    if (problem.severity() != v1::Problem::SEVERITY_ERROR) continue;
    problem.set_message(
        fmt::format("{} failed {} times: {}", task.planned().name(), task.faults(), problem.message()));
  }
  record_.mutable_job()->set_faulted(true);
  Conclude(std::move(task), std::move(result), /*cached=*/false);
}

void JobGraph::SetState(TaskRecord& task, TaskState state) {
  if (task.index() != kPlanningTask) {
    Tally(*record_.mutable_job()->mutable_tasks(), task.state(), -1);
    Tally(*record_.mutable_job()->mutable_tasks(), state, 1);
  }
  task.set_state(state);
  store_.PutTask(record_, task);
}

void JobGraph::SetJobState(v1::JobState state) {
  v1::Job& job = *record_.mutable_job();
  job.set_state(state);
  job.set_cached(state == v1::JOB_STATE_SUCCEEDED && job.tasks().cached() == job.tasks().total());
  if (state == v1::JOB_STATE_RUNNING) job.set_started_unix_ms(store_.NowMs());
  job.set_finished_unix_ms(IsFinished(state) ? store_.NowMs() : 0);
  store_.AppendLog(job.id(), "", NameOf(state));
}

void JobGraph::ForEachTask(const std::function<void(TaskRecord&)>& visit) {
  constexpr int kPage = 256;
  for (int first = 0; first <= job().tasks().total(); first += kPage) {
    for (TaskRecord& task : store_.ListTasks(job().id(), first, kPage)) visit(task);
  }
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

void JobGraph::Log(const TaskRecord& task, const std::string& text) {
  store_.AppendLog(job().id(), task.planned().name(), Printable(text));
}

}  // namespace kiln
