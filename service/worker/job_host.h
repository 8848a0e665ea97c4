#pragma once

#include "jobs/job.h"

namespace kiln {

// The job process's side of JobProcess: runs the tasks that its parent sends, and exits when the parent goes.
[[noreturn]] void HostJobs(const JobRunners& runners);

}  // namespace kiln
