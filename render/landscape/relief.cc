#include "render/landscape/relief.h"

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/parallel.h"
#include "image/color.h"
#include "image/slopes.h"
#include "render/core/glsl.h"

namespace kiln {
namespace glsl {
namespace {
#include "shaders/relief.glsl"
}  // namespace
}  // namespace glsl

namespace {

// These are sRGB levels, which are mixed and lit as they are displayed.
constexpr glm::vec3 kLowGrass(104, 140, 78);
constexpr glm::vec3 kHighGrass(150, 154, 92);
constexpr glm::vec3 kSediment(150, 164, 100);
constexpr glm::vec3 kRock(146, 130, 112);
constexpr glm::vec3 kHighRock(214, 210, 204);
constexpr glm::vec3 kSand(212, 198, 154);
constexpr glm::vec3 kRiver(74, 134, 172);
constexpr glm::vec3 kShallows(112, 178, 186);
constexpr glm::vec3 kShelf(58, 124, 162);
constexpr glm::vec3 kDeeps(28, 66, 112);

// Rises from 0 towards 1, and passes a half at `half`.
float Approach(float value, float half) { return value / (value + half); }

template <bool kShaded>
void DrawRow(const ReliefMaps& maps, float base_m, float relief_m, int y, Image& picture) {
  const RowSlopes slopes(maps.heights, maps.cell_m, y);
  const float* heights = &maps.heights.at(0, y);
  const uint8_t* rock = &maps.rock.at(0, y);
  const uint8_t* high_rock = &maps.high_rock.at(0, y);
  const uint8_t* sediment = &maps.sediment.at(0, y);
  const uint8_t* curvature = &maps.curvature.at(0, y);
  const uint8_t* rivers = &maps.rivers.at(0, y);
  Rgba* __restrict texels = &picture.at(0, y);
  const float sea_level_m = maps.sea_level_m;
  const float cell_m = maps.cell_m;
  const float per_relief = 1 / relief_m;
  for (int x = 0, width = picture.width; x < width; ++x) {
    const float altitude = (heights[x] - sea_level_m) * per_relief;
    glm::vec3 grass =
        glm::mix(kLowGrass, kHighGrass, Approach(std::max(heights[x] - base_m, 0.0F) * per_relief, 0.3F));
    grass = glm::mix(grass, kSediment, 0.7F * ShareOf(sediment[x]));
    glm::vec3 land = grass + (kRock - grass) * ShareOf(rock[x]) + (kHighRock - grass) * ShareOf(high_rock[x]);
    land = glm::mix(kSand, land, Saturate(altitude * 700));
    const glm::vec3 light = kShaded
                                ? glsl::ShadeRelief(slopes.east[x], slopes.south[x], ShareOf(curvature[x]))
                                : glm::vec3(0.8F + 0.4F * ShareOf(curvature[x]));
    land = glm::mix(land * light, kRiver * (0.55F + 0.45F * light), ShareOf(rivers[x]));

    const float depth = std::max(-altitude, 0.0F);
    const glm::vec3 sea =
        glm::mix(glm::mix(kShallows, kShelf, Approach(depth, 0.004F)), kDeeps, Approach(depth, 0.06F));
    // The shore is as soft as the height's change across one cell.
    const float step = (std::abs(slopes.east[x]) + std::abs(slopes.south[x])) * cell_m + 1e-6F;
    const glm::vec3 color = glm::mix(sea, land, Saturate((heights[x] - sea_level_m) / step));
    texels[x] = EncodeLinear(color * (1.0F / 255));
  }
}

template <bool kShaded>
Image DrawMap(const ReliefMaps& maps) {
  const auto [lowest, highest] = std::minmax_element(maps.heights.cells.begin(), maps.heights.cells.end());
  const float base_m = std::max(*lowest, maps.sea_level_m);
  const float relief_m = std::max({*highest - base_m, maps.sea_level_m - *lowest, 1e-3F});
  Image picture(maps.heights.size());
  ParallelFor(picture.height, [&](int y) { DrawRow<kShaded>(maps, base_m, relief_m, y, picture); });
  return picture;
}

}  // namespace

Image DrawRelief(const ReliefMaps& maps) { return DrawMap<true>(maps); }
Image DrawCover(const ReliefMaps& maps) { return DrawMap<false>(maps); }

}  // namespace kiln
