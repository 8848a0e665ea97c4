#pragma once

#include "jobs/kit/job.h"
#include "kiln/v1/bake.pb.h"

namespace kiln::bake {

// One task per model, which reads that model's files and no others.
absl::Status PlanBake(const v1::BakeJob& job, const InputTree& inputs, Context& context, v1::Plan& plan);

}  // namespace kiln::bake
