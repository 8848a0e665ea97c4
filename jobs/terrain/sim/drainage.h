#pragma once

#include <cstdint>
#include <vector>

#include "jobs/terrain/sim/field.h"
#include "jobs/terrain/sim/random.h"

namespace kiln::terrain {

// The paths that water takes. Cells are indices into the field. The sea and the map's edge are outlets. Every
// other cell has a path to one, which leaves a depression over its lowest pass and so may climb.
struct Drainage {
  // The neighbour that a cell drains to. An outlet drains to itself.
  std::vector<int32_t> receiver;
  // How many cells drain through a cell, itself included.
  std::vector<int32_t> catchment;
  // All cells but the outlets, each before its receiver.
  std::vector<int32_t> order;
};

// Drains each cell down its steepest slope. Slopes are weighted by `wander` first, since otherwise streams
// can only run in eight directions. `drainage` is passed in so that its memory is reused.
void Route(const Field& heights, float sea_level, const Random& wander, Drainage& drainage);

// Lowers each path until it never climbs, which cuts a way out of every depression instead of filling it
// flat. `fall` is the least drop from a cell to its receiver. The sea stays as it is.
void CarveOutlets(const Drainage& drainage, float sea_level, float fall, Field& heights);

}  // namespace kiln::terrain
