#pragma once

#include <stop_token>

#include "service/worker/job_process.h"
#include "service/worker/task_source.h"

namespace kiln {

// Claims tasks and runs them in `process`, one at a time, until told to stop. A task in hand is then handed
// back. This is the one job runner: workers and local runs differ only in their source.
void RunSlot(TaskSource& source, JobProcess& process, const std::stop_token& stop);

}  // namespace kiln
