#pragma once

#include <stop_token>

#include "service/worker/job_process.h"
#include "service/worker/task_source.h"

namespace kiln {

// Claims tasks and runs them in `process`, one at a time, until the source closes. Told to stop, it hands
// back any task in hand. This is the one job runner: workers and local runs differ only in their source.
void RunSlot(TaskSource& source, JobProcess& process, const std::stop_token& stop);

}  // namespace kiln
