#pragma once

#include <cstdint>

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Heights as integers, for droplets and weathering. Integer sums do not depend on their order, so mass is
// conserved exactly and droplets that meet in a cell need no conflict test.
struct Ground {
  // The width of a margin that continues the map's slopes. Droplets run into it before they are lost, so that
  // the map's own edge wears like the rest.
  static constexpr int kMargin = 4;
  // Heights start within this of 0, which leaves room for any difference of two.
  static constexpr int32_t kReach = 1 << 28;

  Ground(const Field& heights, double cell_width_m)
      : Ground(heights, cell_width_m, Extremes(heights), {0, 0}) {}
  // The heights are a window that starts at `first`. The whole map's must lie about within `range`.
  Ground(const Field& heights, double cell_width_m, std::pair<float, float> range, glm::ivec2 first);
  // Copies some of another's cells, and as their margin the cells around them.
  Ground(const Ground& whole, const Rect& part);

  // Returns the map's cell (x, y), allowing for the margin.
  int32_t& at(int x, int y) { return units.at(x + kMargin, y + kMargin); }
  int32_t at(int x, int y) const { return units.at(x + kMargin, y + kMargin); }

  double MetresPerUnit() const { return cell_m / units_per_cell; }
  // Converts metres to units, clamped to twice kReach either way.
  int32_t UnitsOf(double height_m) const;
  Field Heights() const;

  int width;
  int height;
  // Where the cell (0, 0) lies in the whole map.
  glm::ivec2 corner;
  double cell_m;
  // The units of height in one cell's width. It is as large as the map's relief allows, up to 2^20.
  double units_per_cell;
  double zero_m;
  int32_t lowest;
  // The heights. Each row is padded past the margin by at least the widest SIMD vector.
  Grid<int32_t> units;
};

}  // namespace kiln::terrain
