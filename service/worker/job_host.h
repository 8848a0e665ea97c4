#pragma once

#include <span>

#include "jobs/kit/job.h"

namespace kiln {

// The job process's side of JobProcess: runs the tasks that its parent sends, and exits when the parent goes.
// `arguments` are main's, and name the folder that it may write in. Call it before any thread is started.
[[noreturn]] void HostJobs(const JobRunners& runners, std::span<char*> arguments);

}  // namespace kiln
