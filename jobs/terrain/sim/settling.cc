#include "jobs/terrain/sim/settling.h"

#include <utility>

#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {
namespace {

constexpr int kPasses = 4;
// Sediment this deep, in cell widths, is wholly loose.
constexpr float kLooseDepth = 0.03F;
// The share of a step between two loose cells that slides in a pass. Over a quarter would oscillate.
constexpr float kCreep = 0.18F;

void CreepRow(const Field& heights, const Field& looseness, int y, Field& next) {
  const int last = heights.width - 1;
  const int up = y > 0 ? -heights.width : 0;
  const int down = y < last ? heights.width : 0;
  const float* height = &heights.at(0, y);
  const float* loose = &looseness.at(0, y);
  float* __restrict result = &next.at(0, y);
  const auto crept = [=](int x, int left, int right) {
    const auto gain = [&](int offset) {
      return (height[x + offset] - height[x]) * (loose[x + offset] + loose[x]);
    };
    return height[x] + kCreep / 2 * (gain(left) + gain(right) + gain(up) + gain(down));
  };
  for (int x = 1; x < last; ++x) result[x] = crept(x, -1, 1);
  result[0] = crept(0, 0, 1);
  result[last] = crept(last, -1, 0);
}

}  // namespace

void SettleSediment(float cell_m, const Field& before, Field& heights) {
  Field looseness = Tabulate(heights.width, [&, per_metre = 1 / (kLooseDepth * cell_m)](int x, int y) {
    return Saturate((heights.at(x, y) - before.at(x, y)) * per_metre);
  });
  Smooth(looseness, 1);
  Field next(heights.width, heights.height);
  for (int pass = 0; pass < kPasses; ++pass) {
    ParallelFor(heights.height, [&](int y) { CreepRow(heights, looseness, y, next); });
    std::swap(heights, next);
  }
}

}  // namespace kiln::terrain
