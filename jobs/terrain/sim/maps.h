#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/traces.h"

namespace kiln::terrain {

// The maps that go with a heightmap. docs/terrain.md gives their scales, which are the same for any land.
struct Maps {
  Gray8Image flow;
  Gray8Image wear;
  Gray8Image deposit;
  Gray8Image curvature;
  // The paint layers, which sum to 255.
  Gray8Image rock;
  Gray8Image grass;
  Gray8Image high_rock;
  Gray8Image rivers;
};

Maps DeriveMaps(const LayerSettings& layers, const Site& site, const Field& heights, const Traces& traces);

}  // namespace kiln::terrain
