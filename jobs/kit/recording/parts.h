// A long recording is drawn in parts that workers share, and encoded once. No kind need know: a planned task
// is split if its spec holds a Recording.
#pragma once

#include <memory>

#include "jobs/kit/job.h"

namespace kiln {

// Replaces each long recording of the plan with its parts and a task that joins them. `is_shared` is as in
// v1::Task.
void SplitRecordings(bool is_shared, v1::Plan& plan);

// Runs the tasks that encode the parts.
std::unique_ptr<JobRunner> NewJoinRunner();

}  // namespace kiln
