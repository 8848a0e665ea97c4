#include "jobs/terrain/sim/spawn_pad.h"

namespace kiln::terrain {
namespace {

// Calls `visit(x, y, distance)` for the cells within `radius` of the centre. Lengths are in cells.
template <typename Visit>
void ForEachWithin(int side, double radius, const Visit& visit) {
  const double centre = (side - 1) / 2.0;
  const auto first = static_cast<int>(std::max(centre - radius, 0.0));
  for (int y = first; y < side - first; ++y) {
    for (int x = first; x < side - first; ++x) {
      const double distance = std::sqrt((x - centre) * (x - centre) + (y - centre) * (y - centre));
      if (distance <= radius) visit(x, y, distance);
    }
  }
}

}  // namespace

void LevelSpawnPad(double radius_m, const Site& site, Field& heights, Traces& traces) {
  if (radius_m == 0) return;
  // The smallest disc holds the four vertices around the centre of a map with an even side.
  const double radius = std::max(radius_m / site.cell_m, 0.75);
  double sum = 0;
  double count = 0;
  ForEachWithin(site.side, radius, [&](int x, int y, double /*distance*/) {
    sum += heights.at(x, y);
    ++count;
  });
  const double mean = sum / count;
  const auto level = static_cast<float>(mean > site.sea_level_m ? mean : site.sea_level_m + radius_m / 30);
  ForEachWithin(site.side, 2 * radius, [&](int x, int y, double distance) {
    const float kept = Ramp(1, 2, static_cast<float>(distance / radius));
    heights.at(x, y) = Mix(level, heights.at(x, y), kept);
    if (traces.change.cells.empty()) return;
    traces.change.at(x, y) *= kept;
    traces.flow.at(x, y) *= kept;
  });
}

}  // namespace kiln::terrain
