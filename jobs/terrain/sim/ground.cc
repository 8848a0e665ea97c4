#include "jobs/terrain/sim/ground.h"

namespace kiln::terrain {
namespace {

// A row is an odd number of cache lines long, or the rows of a map of 2^n + 1 would compete for the same few.
int RowLength(int side) {
  constexpr int kLine = 16;
  return (((side + 2 * Ground::kMargin + kLine - 1) / kLine + 1) | 1) * kLine;
}

// Mirrors the map through its edge, which carries slopes on.
void FillMargin(Ground& ground) {
  const int last = ground.side - 1;
  const auto beyond = [](int32_t edge, int32_t inner) {
    return std::clamp(2 * edge - inner, -2 * Ground::kReach, 2 * Ground::kReach);
  };
  for (int out = 1; out <= Ground::kMargin; ++out) {
    const int in = std::min(out, last);
    for (int y = 0; y <= last; ++y) {
      ground.at(-out, y) = beyond(ground.at(0, y), ground.at(in, y));
      ground.at(last + out, y) = beyond(ground.at(last, y), ground.at(last - in, y));
    }
  }
  for (int out = 1; out <= Ground::kMargin; ++out) {
    const int in = std::min(out, last);
    for (int x = -Ground::kMargin; x <= last + Ground::kMargin; ++x) {
      ground.at(x, -out) = beyond(ground.at(x, 0), ground.at(x, in));
      ground.at(x, last + out) = beyond(ground.at(x, last), ground.at(x, last - in));
    }
  }
}

}  // namespace

Ground::Ground(const Field& heights, double cell_width_m)
    : side(heights.width), cell_m(cell_width_m), units(RowLength(side), side + 2 * kMargin) {
  const auto [low, high] = Extremes(heights);
  zero_m = (static_cast<double>(low) + high) / 2;
  units_per_cell = 1 << 20;
  while ((high - zero_m) / MetresPerUnit() > kReach) units_per_cell /= 2;
  lowest = UnitsOf(low);
  ForEachCell(side, [&, per_metre = 1 / MetresPerUnit()](int x, int y) {
    at(x, y) = static_cast<int32_t>((heights.at(x, y) - zero_m) * per_metre);
  });
  FillMargin(*this);
}

int32_t Ground::UnitsOf(double height_m) const {
  return static_cast<int32_t>(
      std::clamp((height_m - zero_m) * (1 / MetresPerUnit()), -2.0 * kReach, 2.0 * kReach));
}

Field Ground::Heights() const {
  return Tabulate(side, [this, unit_m = MetresPerUnit()](int x, int y) {
    return static_cast<float>(zero_m + at(x, y) * unit_m);
  });
}

}  // namespace kiln::terrain
