// The flat disc at the centre of the map, which blends into the land over its radius again.
#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Returns the mean height of the disc, or a level just above the sea. `heights` covers the site.
float SpawnLevel(double radius_m, const Site& site, const Field& heights);

// Moves a window's values towards `level`, wholly within the disc. An empty field stays so.
void LevelSpawnPad(double radius_m, float level, const Site& site, const Window& window, Field& field);

// Calls `visit(x, y, distance)` for a window's cells within `radius` of the centre. Lengths are in cells.
template <typename Visit>
void ForEachWithin(const Window& window, double radius, const Visit& visit) {
  const double centre = (window.side - 1) / 2.0;
  const auto first = static_cast<int>(std::max(centre - radius, 0.0));
  const Rect box = Intersection(Window::Whole(window.side).area.Grown(-first), window.area);
  for (int y = box.y; y < box.bottom(); ++y) {
    for (int x = box.x; x < box.right(); ++x) {
      const double distance = std::sqrt((x - centre) * (x - centre) + (y - centre) * (y - centre));
      if (distance <= radius) visit(x - window.area.x, y - window.area.y, distance);
    }
  }
}

}  // namespace kiln::terrain
