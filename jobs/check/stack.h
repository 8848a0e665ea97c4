#pragma once

#include "jobs/kit/job.h"
#include "kiln/v1/check.pb.h"

namespace kiln::check {

// Prints which pack wins each key, and the credits of what is drawn. The packs' problems are left for their
// own tasks.
absl::Status ReportStack(const v1::CheckTask& task, const InputTree& inputs, Context& context);

}  // namespace kiln::check
