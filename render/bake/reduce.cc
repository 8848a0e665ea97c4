#include "render/bake/reduce.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "image/color.h"

namespace kiln {
namespace {

// It rounds as ToLevel does.
uint16_t EncodeShare(double share) {
  return static_cast<uint16_t>((static_cast<int>(std::clamp(share, 0.0, 1.0) * 65535 * 2) + 1) / 2);
}

TexelSums SumTexel(const Subsamples& in, int x, int y) {
  TexelSums sums;
  for (int row = 0; row < in.factor; ++row) {
    const size_t first = in.IndexOf(x * in.factor, y * in.factor + row);
    for (size_t i = first; i < first + in.factor; ++i) {
      if (in.front[i] != 0) sums.Add(in, i);
    }
  }
  return sums;
}

}  // namespace

glm::vec3 TexelSums::Normal(const Camera& camera) const {
  // Subsamples that face opposite ways can cancel out.
  return normal_ == glm::ivec3(0) ? glm::vec3(camera.back) : glm::normalize(glm::vec3(normal_));
}

SpriteTexel TexelSums::Encode(const Camera& camera, glm::ivec2 place, const SpriteFacts& sprite) const {
  // Zero lies midway between two levels. The nudge keeps rounding noise from speckling flat faces.
  constexpr float kNudge = 1e-4F;
  const auto count = static_cast<float>(count_);
  SpriteTexel texel{.albedo = EncodeSrgb(glm::vec3(albedo_) / (count * 65535)),
                    .normal = EncodeLinear(Normal(camera) * 0.5F + (0.5F + kNudge)),
                    .material = EncodeLinear(glm::vec3(material_) / (count * 255)),
                    .emissive = EncodeSrgb(glm::vec3(emission_) / (count * 65535)),
                    .debris = static_cast<uint8_t>(2 * vanishing_ > count_ ? 255 : 0)};
  glm::dvec2 ends(camera.depths.HeightAt(front_), camera.depths.HeightAt(back_));
  if (sprite.depth_range > 0) {
    texel.depth = EncodeShare(0.5 + ends.x / (2 * sprite.depth_range));
    texel.depth_back = EncodeShare(0.5 + ends.y / (2 * sprite.depth_range));
    const double down = camera.window.y + place.y + 0.5;
    const glm::dvec2 heights =
        camera.back.z * ends - camera.up.z * down * (2 * camera.half_size.y / camera.window.height);
    // Seen from below, a ray leaves higher than it enters, and the back is then stored as the front.
    ends = {heights.x, std::min(heights.x, heights.y)};
  }
  texel.height = EncodeShare(ends.x / sprite.height_range);
  texel.height_back = EncodeShare(ends.y / sprite.height_range);
  return texel;
}

Grid<TexelSums> SumTexels(const Subsamples& subsamples) {
  return GridOf(subsamples.window.size(), [&](int x, int y) { return SumTexel(subsamples, x, y); });
}

void Reduce(const Grid<TexelSums>& sums, int factor, const Camera& camera, int frame, Sprite& sprite) {
  const glm::ivec2 corner = sprite.anchor + camera.window.corner();
  for (int y = 0; y < sums.height; ++y) {
    for (int x = 0; x < sums.width; ++x) {
      if (2 * sums.at(x, y).count() >= factor * factor)
        sprite.at(frame, corner.x + x, corner.y + y) = sums.at(x, y).Encode(camera, {x, y}, sprite);
    }
  }
}

}  // namespace kiln
