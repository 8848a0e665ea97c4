#pragma once

#include <stop_token>

#include "service/worker/job_process.h"
#include "service/worker/task_source.h"

namespace kiln {

// Claims tasks and runs them in `process`, one at a time, until the source closes. If `stop` is requested, it
// hands back the running task. Workers and local runs both use this, and differ only in their source.
void RunSlot(TaskSource& source, JobProcess& process, const std::stop_token& stop);

}  // namespace kiln
