#include "render/landscape/land.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <cmath>

#include "base/numbers.h"
#include "base/parallel.h"
#include "image/color.h"
#include "image/mipmaps.h"
#include "image/resample.h"
#include "image/slopes.h"
#include "render/core/physical.h"

namespace kiln {
namespace {

// Returns how far each cell lies below a shadow's edge, by sweeping that edge over the map away from the sun.
Grid<float> DepthInShadow(const Grid<float>& surface, const glm::vec3& to_sun) {
  const int side = surface.width;
  const int axis = std::abs(to_sun.x) > std::abs(to_sun.y) ? 0 : 1;
  const float run = std::max(std::abs(to_sun[axis]), 1e-4F);
  const float drift = to_sun[1 - axis] / run;
  const float fall = to_sun.z / run / static_cast<float>(side - 1);
  Grid<float> depths(side, side);
  std::vector<float> edge(side, -1e9F);
  std::vector<float> next(side);
  for (int step = 0; step < side; ++step) {
    glm::ivec2 at(to_sun[axis] > 0 ? side - 1 - step : step);
    for (int across = 0; across < side; ++across) {
      at[1 - axis] = across;
      const float from = std::clamp(static_cast<float>(across) + drift, 0.0F, static_cast<float>(side - 1));
      const int low = std::min(static_cast<int>(from), side - 2);
      const float shadow = glm::mix(edge[low], edge[low + 1], from - static_cast<float>(low)) - fall;
      depths.at(at) = std::max(shadow - surface.at(at), 0.0F);
      next[across] = std::max(shadow, surface.at(at));
    }
    edge.swap(next);
  }
  return depths;
}

}  // namespace

Grid<float> Shrunk(const Grid<float>& grid, int side) {
  if (grid.width <= side) return grid;
  return BoxFiltered(
      grid.size(), {side, side}, [&](int x, int y) { return grid.at(x, y); },
      [](float sum, int count) { return sum / static_cast<float>(count); });
}

Image Shrunk(const Image& picture, int side) {
  return picture.width <= side ? picture : Downsampled(picture, side, side, TextureUse::kColor);
}

Image LightLand(const Land& land, const Sky& sky) {
  // A shadow's edge is this deep, as a share of the landscape's width.
  constexpr float kPenumbra = 0.002F;
  const Grid<float> surface = Transformed(land.heights, [](float height) { return std::max(height, 0.0F); });
  const Grid<float> shadow = DepthInShadow(surface, sky.to_sun);
  Image lit(surface.size());
  ParallelFor(lit.height, [&](int y) {
    const RowSlopes slopes(surface, 1 / static_cast<float>(lit.width - 1), y);
    for (int x = 0; x < lit.width; ++x) {
      const glm::vec3 normal = glm::normalize(glm::vec3(-slopes.east[x], -slopes.south[x], 1));
      // The picture is seen from all sides, so the ground is matte.
      lit.at(x, y) = EncodeSrgb(ShadePhysical({DecodeSrgb(land.cover.at(x, y)), normal}, normal, sky,
                                              Saturate(1 - shadow.at(x, y) / kPenumbra)));
      lit.at(x, y).a = land.heights.at(x, y) < 0 ? 255 : 255 - land.cover.at(x, y).a;
    }
  });
  return lit;
}

}  // namespace kiln
