// Small landscapes whose erosion can be reasoned about.
#pragma once

#include <cmath>
#include <numeric>

#include "base/progress.h"
#include "jobs/terrain/sim/field.h"
#include "jobs/terrain/sim/noise.h"

namespace kiln::terrain {

inline const ProgressCallback kUnwatched = [](double) { return absl::OkStatus(); };

inline Field Hills(int side, uint32_t seed, float height) {
  Field hills = NoiseField({Random(seed, "test"), 3, 5}, side);
  for (float& value : hills.cells) value = (value + 2) * height;
  return hills;
}

inline float FromCentre(int side, int x, int y) {
  return std::hypot(x - (side - 1) / 2.0F, y - (side - 1) / 2.0F);
}

// Its foot is at 100 m, on cells of 1 m.
inline Field Cone(int side, float slope) {
  return Tabulate(side, [=](int x, int y) {
    return 100 + slope * std::max(side / 2.0F - 4 - FromCentre(side, x, y), 0.0F);
  });
}

template <typename Value>
double Sum(const Grid<Value>& grid) {
  return std::accumulate(grid.cells.begin(), grid.cells.end(), 0.0);
}

inline double MeanDistance(const Field& a, const Field& b) {
  return Sum(Tabulate(a.width, [&](int x, int y) { return std::abs(a.at(x, y) - b.at(x, y)); })) /
         static_cast<double>(a.cells.size());
}

}  // namespace kiln::terrain
