#pragma once

#include "jobs/terrain/sim/rules.h"

namespace kiln::terrain {

struct ScatterPoint {
  // In metres east and south of the map's north-west corner.
  glm::dvec2 place;
  float z;
  // Both are random, from 0 up to 1.
  float turn;
  float size;
};

// Tries one place in each square of the entry's spacing, and keeps it with the chance that its rule gives,
// unless it is in water or on a road. Only the places within `area` are returned, which the patch must cover.
std::vector<ScatterPoint> ScatterOver(const Scatter& entry, const RuleMapper& rules, const Site& site,
                                      const Patch& patch, const Rect& area);

}  // namespace kiln::terrain
