#pragma once

#include "jobs/terrain/sim/patch.h"

namespace kiln::terrain {

// Gives a patch its shores, spawn pad, roads and river beds, and then its maps of water and roads. With
// erosion off, only a world with features is dug, and otherwise water lies on the ground as it is.
void AddEarthworks(const World& world, const Basis& basis, Patch& patch);

}  // namespace kiln::terrain
