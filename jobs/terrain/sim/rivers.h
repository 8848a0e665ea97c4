#pragma once

#include "jobs/terrain/sim/courses.h"
#include "jobs/terrain/sim/lakes.h"

namespace kiln::terrain {

struct Waters {
  std::vector<Lake> lakes;
  // The level of the lake on each cell, or minus infinity.
  Field lake_levels;
  // Each runs downstream, to the sea, the map's edge, a lake or a station of another.
  std::vector<Line> rivers;
  // How much water gathers on each cell for its slope, from 0 to 1. It is empty unless a rule asks for it.
  Field wetness;
};

// Finds the lakes and rivers of the coarse grid. Rivers keep off the cells that are 0 in the guides' `wear`.
Waters FindWaters(const World& world, const Field& heights, const Guides& guides,
                  std::span<const Course> courses);

}  // namespace kiln::terrain
