#pragma once

#include <cstdint>

#include "base/progress.h"
#include "jobs/terrain/sim/droplet_kernel.h"
#include "jobs/terrain/sim/random.h"

namespace kiln::terrain {

// Droplets that are scattered evenly over a whole map.
struct Rainfall {
  // Returns how many cells away the ground can be, and still affect a cell.
  int Reach() const;

  int side;
  int64_t droplets;
  int lifetime;
  Random random;
};

// Runs the droplets that fall on land, on all threads. Within `needed`, the result is the same for any part
// of the map that `ground` holds, if that includes the rain's reach. `flow` has the shape of `ground.units`.
absl::StatusOr<DropletTally> Rain(const DropletPass& pass, const Rainfall& rainfall, const Rect& needed,
                                  Ground& ground, Grid<uint32_t>& flow, const ProgressCallback& on_progress);

}  // namespace kiln::terrain
