#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/rain.h"
#include "jobs/terrain/sim/stages.h"

namespace kiln::terrain {

// Runs one pass of droplets over the ground, and adds those that passed each cell to `flow`. `cutting` scales
// their rate of erosion. `needed` is as for Rain.
absl::Status RunPass(const World& world, const Rainfall& rainfall, double cutting, const Rect& needed,
                     Ground& ground, Field& flow, Stages& stages, const ProgressCallback& on_progress);

}  // namespace kiln::terrain
