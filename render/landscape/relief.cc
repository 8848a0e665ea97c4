#include "render/landscape/relief.h"

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <array>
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
constexpr glm::vec3 kRoad(196, 180, 146);
constexpr glm::vec3 kFreshWater(78, 138, 176);
constexpr glm::vec3 kShallows(112, 178, 186);
constexpr glm::vec3 kShelf(58, 124, 162);
constexpr glm::vec3 kDeeps(28, 66, 112);

// Rises from 0 towards 1, and passes a half at `half`.
float Approach(float value, float half) { return value / (value + half); }

// Returns a row of each of the ground's red, green and blue.
std::array<std::vector<float>, 3> MixLayers(const ReliefMaps& maps, int y) {
  const int width = maps.heights.width;
  std::array<std::vector<float>, 3> channels;
  for (int channel = 0; channel < 3; ++channel) {
    std::vector<float>& row = channels[channel] = std::vector<float>(width);
    std::vector<float> road(maps.roads.cells.empty() ? 0 : width, kRoad[channel]);
    for (const auto& [weights, color, paints_roads] : maps.layers) {
      const uint8_t* weight = &weights->at(0, y);
      const float level = ShareOf(std::array{color.r, color.g, color.b}[channel]);
      for (int x = 0; x < width; ++x) row[x] += level * static_cast<float>(weight[x]);
      for (size_t x = 0; x < road.size() && paints_roads; ++x)
        road[x] += (255 * level - kRoad[channel]) * ShareOf(weight[x]);
    }
    for (int x = 0; x < std::ssize(road); ++x) row[x] = maps.roads.at(x, y) != 0 ? road[x] : row[x];
  }
  return channels;
}

template <bool kShaded>
void DrawRow(const ReliefMaps& maps, int y, Image& picture) {
  const RowSlopes slopes(maps.heights, maps.cell_m, y);
  const auto [red, green, blue] = MixLayers(maps, y);
  const float* heights = &maps.heights.at(0, y);
  const uint8_t* curvature = &maps.curvature.at(0, y);
  std::vector<float> water(&maps.water.at(0, y), &maps.water.at(0, y) + picture.width);
  // A bridge hides the water under it.
  for (int x = 0; x < picture.width && !maps.roads.cells.empty(); ++x)
    water[x] = maps.roads.at(x, y) != 0 ? -INFINITY : water[x];
  Rgba* __restrict texels = &picture.at(0, y);
  const float sea_level_m = maps.sea_level_m;
  const float cell_m = maps.cell_m;
  const float per_relief = 1 / std::max(maps.relief_m, 1e-3F);
  for (int x = 0, width = picture.width; x < width; ++x) {
    const glm::vec3 light = kShaded
                                ? glsl::ShadeRelief(slopes.east[x], slopes.south[x], ShareOf(curvature[x]))
                                : glm::vec3(0.8F + 0.4F * ShareOf(curvature[x]));
    const float depth_m = std::max(water[x] - heights[x], 0.0F);
    const float is_fresh = water[x] > sea_level_m ? 1 : 0;
    const glm::vec3 shallows = glm::mix(kShallows, kFreshWater, is_fresh);
    const glm::vec3 sea = glm::mix(glm::mix(shallows, kShelf, Approach(depth_m * per_relief, 0.004F)), kDeeps,
                                   Approach(depth_m * per_relief, 0.06F));
    // The shore is as soft as the height's change across one cell, but a narrow river must still show.
    const float step = std::min(std::abs(slopes.east[x]) + std::abs(slopes.south[x]), 0.25F) * cell_m + 1e-6F;
    const float wet = std::max(Saturate(depth_m / step), 0.8F * is_fresh);
    Rgba texel =
        EncodeLinear(glm::mix(glm::vec3(red[x], green[x], blue[x]) * light, sea, wet) * (1.0F / 255));
    if (!kShaded) texel.a = ToLevel(1 - wet);
    texels[x] = texel;
  }
}

template <bool kShaded>
Image DrawMap(const ReliefMaps& maps) {
  Image picture(maps.heights.size());
  ParallelFor(picture.height, [&](int y) { DrawRow<kShaded>(maps, y, picture); });
  return picture;
}

}  // namespace

Image DrawRelief(const ReliefMaps& maps) { return DrawMap<true>(maps); }
Image DrawCover(const ReliefMaps& maps) { return DrawMap<false>(maps); }

}  // namespace kiln
