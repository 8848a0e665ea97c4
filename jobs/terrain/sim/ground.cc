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
  const int right = ground.width - 1;
  const int bottom = ground.height - 1;
  const auto beyond = [](int32_t edge, int32_t inner) {
    return static_cast<int32_t>(
        std::clamp<int64_t>(int64_t{2} * edge - inner, -2 * Ground::kReach, 2 * Ground::kReach));
  };
  for (int y = 0; y <= bottom; ++y) {
    for (int out = 1; out <= Ground::kMargin; ++out) {
      const int in = std::min(out, right);
      ground.at(-out, y) = beyond(ground.at(0, y), ground.at(in, y));
      ground.at(right + out, y) = beyond(ground.at(right, y), ground.at(right - in, y));
    }
  }
  for (int out = 1; out <= Ground::kMargin; ++out) {
    const int in = std::min(out, bottom);
    for (int x = -Ground::kMargin; x <= right + Ground::kMargin; ++x) {
      ground.at(x, -out) = beyond(ground.at(x, 0), ground.at(x, in));
      ground.at(x, bottom + out) = beyond(ground.at(x, bottom), ground.at(x, bottom - in));
    }
  }
}

}  // namespace

Ground::Ground(const Field& heights, double cell_width_m, std::pair<float, float> range, glm::ivec2 first)
    : width(heights.width),
      height(heights.height),
      corner(first),
      cell_m(cell_width_m),
      units_per_cell(1 << 20),
      zero_m((static_cast<double>(range.first) + range.second) / 2),
      units(Blank<int32_t>(RowLength(width), height + 2 * kMargin)) {
  while ((range.second - zero_m) / MetresPerUnit() > kReach) units_per_cell /= 2;
  lowest = UnitsOf(range.first);
  ForEachCell(width, height, [&, per_metre = 1 / MetresPerUnit(), zero = zero_m](int x, int y) {
    at(x, y) = static_cast<int32_t>(
        std::min(std::max((heights.at(x, y) - zero) * per_metre, -2.0 * kReach), 2.0 * kReach));
  });
  FillMargin(*this);
}

Ground::Ground(const Ground& whole, const Rect& part)
    : width(part.width),
      height(part.height),
      corner(whole.corner + part.corner()),
      cell_m(whole.cell_m),
      units_per_cell(whole.units_per_cell),
      zero_m(whole.zero_m),
      lowest(whole.lowest),
      units(RowLength(width), height + 2 * kMargin) {
  for (int y = 0; y < units.height; ++y)
    std::copy_n(&whole.units.at(part.x, part.y + y), width + 2 * kMargin, &units.at(0, y));
}

int32_t Ground::UnitsOf(double height_m) const {
  return static_cast<int32_t>(
      std::clamp((height_m - zero_m) * (1 / MetresPerUnit()), -2.0 * kReach, 2.0 * kReach));
}

Field Ground::Heights() const {
  return Tabulate(width, height, [this, unit_m = MetresPerUnit()](int x, int y) {
    return static_cast<float>(zero_m + at(x, y) * unit_m);
  });
}

}  // namespace kiln::terrain
