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

void CreepRow(const Ground& ground, const Field& looseness, int y, Grid<int32_t>& next) {
  const int last = ground.width - 1;
  const int up = y > 0 ? -1 : 0;
  const int down = y < ground.height - 1 ? 1 : 0;
  const int32_t* height = &ground.units.at(Ground::kMargin, Ground::kMargin + y);
  const float* loose = &looseness.at(0, y);
  int32_t* __restrict result = &next.at(Ground::kMargin, Ground::kMargin + y);
  const auto crept = [=, pitch = next.width](int x, int left, int right) {
    const auto gain = [&](int dx, int dy) {
      const auto step = static_cast<float>(height[x + dx + dy * pitch] - height[x]);
      return static_cast<int32_t>(step * ((loose[x + dx + dy * (last + 1)] + loose[x]) * (kCreep / 2)));
    };
    return height[x] + gain(left, 0) + gain(right, 0) + gain(0, up) + gain(0, down);
  };
  for (int x = 1; x < last; ++x) result[x] = crept(x, -1, 1);
  result[0] = crept(0, 0, 1);
  result[last] = crept(last, -1, 0);
}

}  // namespace

void SettleSediment(const Field& before, Ground& ground) {
  Field looseness = ground.Heights();
  ForEachCell(ground.width, ground.height,
              [&, per_metre = static_cast<float>(1 / (kLooseDepth * ground.cell_m))](int x, int y) {
                looseness.at(x, y) = Saturate((looseness.at(x, y) - before.at(x, y)) * per_metre);
              });
  Smooth(looseness, 1);
  Grid<int32_t> next = Blank<int32_t>(ground.units.width, ground.units.height);
  for (int pass = 0; pass < kPasses; ++pass) {
    ParallelFor(ground.height, [&](int y) { CreepRow(ground, looseness, y, next); });
    std::swap(ground.units, next);
  }
}

}  // namespace kiln::terrain
