// A long recording is drawn in parts, which workers share, and is then encoded once. This needs no help from
// a kind: any planned task whose spec holds a Recording may be split.
#pragma once

#include <memory>

#include "jobs/kit/job.h"

namespace kiln {

// Replaces each long recording of the plan with its parts and a task that joins them. `is_shared` says
// whether several workers may share the job.
void SplitRecordings(bool is_shared, v1::Plan& plan);

// Returns the runner of the tasks that join and encode the parts.
std::unique_ptr<JobRunner> NewJoinRunner();

}  // namespace kiln
