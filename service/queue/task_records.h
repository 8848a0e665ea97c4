// How a job's plan and its tasks' results become records.
#pragma once

#include <vector>

#include "service/store/store.h"

namespace kiln {

inline constexpr int kPlanningTask = 0;

// Each is blocked. An input that the job lacks is left out, for the task to report as missing.
std::vector<TaskRecord> RecordsOfPlan(const JobRecord& job, const v1::Task& planning, const v1::Plan& plan);

// The task as a worker gets it, with its dependencies' files among its inputs.
v1::Task WithDependencies(Transaction& store, const TaskRecord& task);

// Whether it is a part of a split task, but not the first.
bool IsLaterPart(const TaskRecord& task);

// A result that failed keeps what it has to say, and no files.
v1::TaskResult AsFailure(const v1::TaskResult& result, v1::TaskResult::Outcome outcome);
// Says which input passed a cap, which the worker cannot know.
v1::TaskResult WithCapsExplained(v1::TaskResult result, const v1::PlannedTask& task);
// What a strict job makes of a result.
v1::TaskResult Strictly(v1::TaskResult result);
std::string FirstError(const v1::TaskResult& result);

}  // namespace kiln
