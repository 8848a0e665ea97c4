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

v1::TaskResult Strictly(v1::TaskResult result) {
  const auto is_warning = [](const v1::Problem& problem) {
    return problem.severity() == v1::Problem::SEVERITY_WARNING;
  };
  if (result.outcome() != v1::TaskResult::OUTCOME_SUCCEEDED ||
      std::none_of(result.problems().begin(), result.problems().end(), is_warning)) {
    return result;
  }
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
