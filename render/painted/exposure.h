#pragma once

#include "render/painted/set.h"

namespace kiln::painted {

// One of the set's waters, less what lies under the terrain. A software renderer would shade that too.
Piece ExposedWater(const Piece& water, const Set& set);

}  // namespace kiln::painted
