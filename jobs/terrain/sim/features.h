// Shapes the land as the manifest's features and masks ask.
#pragma once

#include "jobs/terrain/sim/brief.h"
#include "jobs/terrain/sim/guides.h"

namespace kiln::terrain {

// Returns the guides of a grid, but for those of rivers and canyons. The land comes in the manifest's order,
// and then the lakes, so that nothing drains one.
Guides GuidesOf(const Brief& brief, int side);

// Erosion and uplift move summits. This brings each range, island and group of hills back to its height.
void RestoreSummits(const World& world, const Guides& guides, Field& heights);

// Returns the cells of the grid that are under a lake.
std::vector<int> CellsOfLake(const World& world, const Feature& lake, int side);

}  // namespace kiln::terrain
