#include "service/queue/task_records.h"

#include <algorithm>

#include "base/tree_path.h"
#include "service/messages.h"

namespace kiln {
namespace {

using FilesByPath = std::map<std::string, const v1::File*>;

TaskRecord RecordOf(const v1::PlannedTask& planned, const v1::Task& planning, const FilesByPath& job_inputs) {
  TaskRecord record;
  *record.mutable_planned() = planned;
  record.mutable_planned()->set_name(Printable(planned.name()));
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

std::vector<TaskRecord> RecordsOfPlan(const JobRecord& job, const v1::Task& planning, const v1::Plan& plan) {
  FilesByPath job_inputs;
  for (const v1::File& file : planning.inputs()) job_inputs[file.path()] = &file;
  std::vector<TaskRecord> tasks;
  for (const v1::PlannedTask& planned : plan.tasks()) {
    TaskRecord& task = tasks.emplace_back(RecordOf(planned, planning, job_inputs));
    task.set_job_id(job.job().id());
    task.set_index(static_cast<int>(tasks.size()));
    task.set_attempt(job.earlier_attempts());
    for (const v1::Dependency& dependency : planned.dependencies())
      tasks[dependency.task()].add_dependants(task.index());
  }
  return tasks;
}

void ForEachTask(Transaction& store, const JobRecord& job, const std::function<void(TaskRecord&)>& visit) {
  constexpr int kPage = 256;
  for (int first = 0; first <= job.job().tasks().total(); first += kPage) {
    // While a plan is being added there are gaps, so a page may run into the next.
    for (TaskRecord& task : store.ListTasks(job.job().id(), first, kPage)) {
      if (task.index() < first + kPage) visit(task);
    }
  }
}

v1::Task WithDependencies(Transaction& store, const TaskRecord& task) {
  std::map<std::string, v1::File> files;
  for (const v1::File& file : task.task().inputs()) files[file.path()] = file;
  for (const v1::Dependency& dependency : task.planned().dependencies()) {
    const TaskRecord producer = store.FindTask(task.job_id(), dependency.task() + 1).value_or(TaskRecord());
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

bool IsLaterPart(const TaskRecord& task) {
  return task.planned().has_first_part() && task.planned().first_part() + 1 != task.index();
}

v1::TaskResult AsFailure(const v1::TaskResult& result, v1::TaskResult::Outcome outcome) {
  v1::TaskResult failure;
  failure.set_outcome(outcome);
  *failure.mutable_problems() = result.problems();
  failure.set_report(result.report());
  if (outcome == v1::TaskResult::OUTCOME_REFUSED) *failure.mutable_stats() = result.stats();
  return failure;
}

v1::TaskResult WithCapsExplained(v1::TaskResult result, const v1::PlannedTask& task) {
  for (v1::Problem& problem : *result.mutable_problems()) {
    if (problem.code() != kMemoryCap && problem.code() != kTimeCap) continue;
    const std::string subject =
        task.subject().empty() ? task.name() : std::string(FileNameOf(task.subject()));
    problem.set_file(task.subject());
    problem.set_message(Printable("for " + subject + ", " + problem.message()));
  }
  return result;
}

v1::TaskResult WithWarningsAsErrors(v1::TaskResult result) {
  const bool has_warnings =
      std::ranges::count(result.problems(), v1::Problem::SEVERITY_WARNING, &v1::Problem::severity) > 0;
  if (result.outcome() != v1::TaskResult::OUTCOME_SUCCEEDED || !has_warnings) return result;
  result = AsFailure(result, v1::TaskResult::OUTCOME_REFUSED);
  v1::Problem refusal =
      ErrorProblem("strict", "--strict does not allow warnings; mend them, or run without it");
  refusal.set_file(result.problems(0).file());
  *result.add_problems() = refusal;
  return result;
}

std::string FirstError(const v1::TaskResult& result) {
  for (const v1::Problem& problem : result.problems()) {
    if (problem.severity() == v1::Problem::SEVERITY_ERROR) return problem.message();
  }
  return "no reason given";
}

}  // namespace kiln
