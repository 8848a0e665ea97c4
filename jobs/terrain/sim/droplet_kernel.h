#pragma once

#include <cstdint>
#include <span>

#include "formats/world/settings.h"
#include "jobs/terrain/sim/ground.h"
#include "jobs/terrain/sim/strata.h"

namespace kiln::terrain {

// The settings that all droplets of one pass share.
struct DropletPass {
  DropletSettings settings;
  Strata strata;
  int lifetime;
  // The sea level is in the ground's integer units.
  int32_t sea_level;
};

struct DropletTally {
  DropletTally& operator+=(const DropletTally& other) {
    steps += other.steps;
    lost += other.lost;
    return *this;
  }

  int64_t steps = 0;
  // The sediment that droplets carried off the map, in the ground's units.
  int64_t lost = 0;
};

// A full droplet adds this to each cell of `flow` that it passes.
inline constexpr int kFlowPerDroplet = 16;

// Runs a droplet from each place (x, y) of the map, given in cells of `ground.units`. None touches a cell
// more than lifetime + 3 away from its start. `flow` has the shape of `ground.units`.
DropletTally RunDroplets(const DropletPass& pass, std::span<const float> x, std::span<const float> y,
                         Ground& ground, Grid<uint32_t>& flow);

}  // namespace kiln::terrain
