#pragma once

#include "jobs/terrain/sim/patch.h"

namespace kiln::terrain {

// The maps that go with a heightmap. docs/terrain.md gives their scales, which are the same for any land.
struct Maps {
  Gray8Image flow;
  Gray8Image wear;
  Gray8Image deposit;
  Gray8Image curvature;
  // The three layers and the manifest's paint, which all sum to 255.
  Gray8Image rock;
  Gray8Image grass;
  Gray8Image high_rock;
  std::vector<Gray8Image> paint;
};

// Within this many cells of a patch's edge, the maps differ from the whole world's.
inline constexpr int kMapReach = 2;

Maps DeriveMaps(const Brief& brief, const Basis& basis, const Patch& patch);

}  // namespace kiln::terrain
