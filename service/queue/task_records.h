// How a job's plan and its tasks' results become records.
#pragma once

#include <functional>
#include <vector>

#include "service/store/store.h"

namespace kiln {

inline constexpr int kPlanningTask = 0;

// Returns a blocked record for each task of a plan. Inputs the job lacks are omitted, for the task to report.
std::vector<TaskRecord> RecordsOfPlan(const JobRecord& job, const v1::Task& planning, const v1::Plan& plan);

// Visits all of a job's stored tasks in order, reading a page at a time.
void ForEachTask(Transaction& store, const JobRecord& job, const std::function<void(TaskRecord&)>& visit);

// Returns the task as a worker gets it, with its dependencies' files among its inputs.
v1::Task WithDependencies(Transaction& store, const TaskRecord& task);

// Returns whether a task is a part of a split task, but not the first.
bool IsLaterPart(const TaskRecord& task);

// Returns a failed copy of a result, which keeps its problems and report but no files.
v1::TaskResult AsFailure(const v1::TaskResult& result, v1::TaskResult::Outcome outcome);
// Adds to a memory or time cap's message which input passed it, which the worker cannot know.
v1::TaskResult WithCapsExplained(v1::TaskResult result, const v1::PlannedTask& task);
// Turns a success that has warnings into a refusal, for a job with --strict.
v1::TaskResult WithWarningsAsErrors(v1::TaskResult result);
std::string FirstError(const v1::TaskResult& result);

}  // namespace kiln
