#pragma once

#include <cstdint>

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Heights as integers, for droplets and weathering. Integer sums do not depend on their order, so mass is
// conserved exactly and droplets that meet in a cell need no conflict test.
struct Ground {
  // Cells around the map that continue its slopes. Droplets run into them before they are lost, so that the
  // map's own edge wears like the rest.
  static constexpr int kMargin = 4;
  // Heights start within this of 0, which leaves room for any difference of two.
  static constexpr int32_t kReach = 1 << 28;

  Ground(const Field& heights, double cell_width_m);

  // Where the map's cell (x, y) is in `units`.
  int32_t& at(int x, int y) { return units.at(x + kMargin, y + kMargin); }
  int32_t at(int x, int y) const { return units.at(x + kMargin, y + kMargin); }

  double MetresPerUnit() const { return cell_m / units_per_cell; }
  // Clamped to twice kReach.
  int32_t UnitsOf(double height_m) const;
  Field Heights() const;

  int side;
  double cell_m;
  // As many as the map's relief allows, up to 2^20.
  double units_per_cell;
  double zero_m;
  int32_t lowest;
  // Its rows run on past the margin, by at least a vector of the widest kind.
  Grid<int32_t> units;
};

}  // namespace kiln::terrain
