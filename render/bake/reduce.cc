#include "render/bake/reduce.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "image/color.h"

namespace kiln {
namespace {

// Sums over the covered subsamples of one texel.
struct Sums {
  int count = 0;
  int vanishing = 0;
  glm::ivec3 albedo{0};
  glm::ivec3 normal{0};
  glm::ivec3 material{0};
  glm::ivec3 emission{0};
  float front = 0;
  float back = 1;
};

template <typename Array>
glm::ivec3 FirstThree(const Array& values) {
  return {values[0], values[1], values[2]};
}

Sums SumTexel(const Subsamples& in, int x, int y) {
  Sums sums;
  for (int row = 0; row < in.factor; ++row) {
    const size_t first = in.IndexOf(x * in.factor, y * in.factor + row);
    for (size_t i = first; i < first + in.factor; ++i) {
      if (in.front[i] == 0) continue;
      ++sums.count;
      sums.vanishing += in.surface[i].material[3] >> 7;
      sums.albedo += FirstThree(in.surface[i].albedo);
      sums.normal += FirstThree(in.surface[i].normal);
      sums.material += FirstThree(in.surface[i].material);
      if (!in.emission.empty()) sums.emission += FirstThree(in.emission[i]);
      sums.front = std::max(sums.front, in.front[i]);
      sums.back = std::min({sums.back, in.back[i], in.front[i]});
    }
  }
  return sums;
}

Rgba EncodeNormal(const glm::vec3& sum, const Projection& projection) {
  // Subsamples that face opposite ways can cancel out.
  const glm::vec3 normal = sum == glm::vec3(0) ? glm::vec3(projection.TowardsViewer()) : glm::normalize(sum);
  // Zero lies midway between two levels. The nudge keeps rounding noise from speckling flat faces.
  constexpr float kNudge = 1e-4F;
  return EncodeLinear(normal * 0.5F + (0.5F + kNudge));
}

uint16_t EncodeHeight(double z, double range) {
  return static_cast<uint16_t>(std::lround(std::clamp(z / range, 0.0, 1.0) * 65535));
}

}  // namespace

void Reduce(const Subsamples& subsamples, const DepthRange& depths, glm::ivec2 corner, Sprite& sprite) {
  for (int y = 0; y < subsamples.window.height; ++y) {
    for (int x = 0; x < subsamples.window.width; ++x) {
      const Sums sums = SumTexel(subsamples, x, y);
      if (2 * sums.count < subsamples.factor * subsamples.factor) continue;
      const auto count = static_cast<float>(sums.count);
      sprite.texels.at(corner.x + x, corner.y + y) = {
          .albedo = EncodeSrgb(glm::vec3(sums.albedo) / (count * 65535)),
          .normal = EncodeNormal(sums.normal, sprite.projection),
          .material = EncodeLinear(glm::vec3(sums.material) / (count * 255)),
          .emissive = EncodeSrgb(glm::vec3(sums.emission) / (count * 65535)),
          .height = EncodeHeight(depths.HeightAt(sums.front), sprite.height_range),
          .height_back = EncodeHeight(depths.HeightAt(sums.back), sprite.height_range),
          .debris = static_cast<uint8_t>(2 * sums.vanishing > sums.count ? 255 : 0),
      };
    }
  }
}

}  // namespace kiln
