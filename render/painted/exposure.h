// Leaves out triangles that cannot show. A software renderer shades hidden ones too, at full price.
#pragma once

#include "render/painted/set.h"

namespace kiln::painted {

// One of the set's waters, less what lies under the terrain.
Piece ExposedWater(const Piece& water, const Set& set);

// The terrain's triangles over a run of its columns, less those that lie under water.
std::vector<uint32_t> ExposedTerrain(const Set& set, int first_column, int columns);

}  // namespace kiln::painted
