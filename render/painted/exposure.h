#pragma once

#include "render/painted/set.h"

namespace kiln::painted {

// Returns a body of water without the parts under the terrain, which a software renderer would shade in vain.
Piece ExposedWater(const Piece& water, const Set& set);

}  // namespace kiln::painted
