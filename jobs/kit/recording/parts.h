// A long recording is drawn in parts, which workers share, and is then encoded once. This needs no help from
// a kind: any planned task whose spec holds a Recording may be split.
#pragma once

#include <memory>

#include "jobs/kit/job.h"

namespace kiln {

// Splits each long recording into parts and a task to join them. If `is_shared`, workers may share the job.
void SplitRecordings(bool is_shared, v1::Plan& plan);

// Returns the runner of the tasks that join and encode the parts.
std::unique_ptr<JobRunner> NewJoinRunner();

}  // namespace kiln
