#include "jobs/terrain/sim/spawn_pad.h"

namespace kiln::terrain {
namespace {

// The smallest disc holds the four vertices around the centre of a map with an even side.
double PadCells(double radius_m, const Site& site) { return std::max(radius_m / site.cell_m, 0.75); }

}  // namespace

float SpawnLevel(double radius_m, const Site& site, const Field& heights) {
  double sum = 0;
  double count = 0;
  ForEachWithin(Window::Whole(site.side), PadCells(radius_m, site), [&](int x, int y, double /*distance*/) {
    sum += heights.at(x, y);
    ++count;
  });
  const double mean = sum / count;
  return static_cast<float>(mean > site.sea_level_m ? mean : site.sea_level_m + radius_m / 30);
}

void LevelSpawnPad(double radius_m, float level, const Site& site, const Window& window, Field& field) {
  if (radius_m == 0 || field.cells.empty()) return;
  const double radius = PadCells(radius_m, site);
  ForEachWithin(window, 2 * radius, [&](int x, int y, double distance) {
    field.at(x, y) = Mix(level, field.at(x, y), Ramp(1, 2, static_cast<float>(distance / radius)));
  });
}

}  // namespace kiln::terrain
