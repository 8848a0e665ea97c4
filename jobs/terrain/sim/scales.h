// The cascade of grids on which a world is eroded. Their cells are set in metres, and not by the world's
// vertices, which only decide where the cascade stops. A finer world therefore only adds detail.
#pragma once

#include <vector>

#include "jobs/terrain/sim/brief.h"
#include "jobs/terrain/sim/rain.h"

namespace kiln::terrain {

// Grids with up to this many vertices a side shape the land. Finer ones hold that shape.
inline constexpr int kShapingSide = 384;

// Returns the sides of the grids on which valleys form, from the smallest. The last is the coarse pass's.
std::vector<int> ValleySides(const Brief& brief);

// Returns the sides of the grids of the fine passes. The last is `side`.
std::vector<int> FineSides(const ErosionSettings& settings, int coarse_side, int side);

// These return a pass's rain on the site's grid.
Rainfall CoarseRain(const PassSettings& settings, const Site& site);
Rainfall FineRain(const PassSettings& settings, const Site& site);

}  // namespace kiln::terrain
