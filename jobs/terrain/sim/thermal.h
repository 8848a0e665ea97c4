#pragma once

#include "base/progress.h"
#include "formats/world/settings.h"
#include "jobs/terrain/sim/ground.h"

namespace kiln::terrain {

// Returns how many cells away the ground can be, and still affect a cell.
inline int ReachOf(const ThermalSettings& settings) { return 2 * settings.passes; }

// Applies thermal weathering. Where a cell stands above a neighbour by more than the angle of repose allows,
// a share of its largest excess slides off, divided among those neighbours by their excess. A share of a half
// overshoots and sets steep ground rippling, so the last quarter of the passes move half as much. Nothing
// crosses the map's edge, and the margin is overwritten.
absl::Status Weather(const ThermalSettings& settings, Ground& ground, const ProgressCallback& on_progress);

}  // namespace kiln::terrain
