// The flat disc at the centre of the map, which blends into the land over its radius again.
#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Returns the mean height of the disc, or a level just above the sea. `heights` covers the site.
float SpawnLevel(double radius_m, const Site& site, const Field& heights);

// Moves a window's values towards `level`, wholly within the disc. An empty field stays so.
void LevelSpawnPad(double radius_m, float level, const Site& site, const Window& window, Field& field);

}  // namespace kiln::terrain
