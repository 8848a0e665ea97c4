#pragma once

#include <cstdint>

#include "base/progress.h"
#include "jobs/terrain/sim/droplet_kernel.h"
#include "jobs/terrain/sim/random.h"

namespace kiln::terrain {

// Scatters `droplets` evenly, and runs those on land on all threads. `flow` has the shape of `ground.units`.
absl::StatusOr<DropletTally> Rain(const DropletPass& pass, int64_t droplets, const Random& random,
                                  Ground& ground, Grid<uint32_t>& flow, const ProgressCallback& on_progress);

}  // namespace kiln::terrain
