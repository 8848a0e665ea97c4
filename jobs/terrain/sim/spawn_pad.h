#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/traces.h"

namespace kiln::terrain {

// Levels a disc at the map's centre to its mean height, or to just above the sea, and blends it into the land
// out to twice its radius. It also clears the traces of erosion there.
void LevelSpawnPad(double radius_m, const Site& site, Field& heights, Traces& traces);

}  // namespace kiln::terrain
