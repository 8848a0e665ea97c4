#include "render/geometry/sampling.h"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

#include "image/color.h"

namespace kiln {
namespace {

int WrapToTexel(float coordinate, Wrap wrap, int size) {
  if (!std::isfinite(coordinate)) return 0;
  if (wrap == Wrap::kMirror) coordinate = 1 - std::abs(glm::mod(coordinate, 2.0F) - 1);
  if (wrap == Wrap::kRepeat && coordinate != 1) coordinate = glm::fract(coordinate);
  return std::min(static_cast<int>(std::clamp(coordinate, 0.0F, 1.0F) * static_cast<float>(size)), size - 1);
}

template <typename Value>
Value Interpolate(const SurfaceSample& sample, const std::vector<Value>& values) {
  const uint32_t* corners = &sample.part.indices[sample.first];
  return values[corners[0]] * sample.shares[0] + values[corners[1]] * sample.shares[1] +
         values[corners[2]] * sample.shares[2];
}

}  // namespace

Rgba SurfaceSample::Texel(MapSlot slot) const {
  const TextureMap& map = material.maps[slot];
  if (!map.image) return {255, 255, 255, 255};
  const glm::vec2 uv = Interpolate(*this, part.uvs[slot]);
  return map.image->at(WrapToTexel(uv.x, map.sampling.wrap_u, map.image->width),
                       WrapToTexel(uv.y, map.sampling.wrap_v, map.image->height));
}

glm::vec4 SurfaceSample::BaseColor() const {
  const Rgba texel = Texel(kBaseMap);
  return material.base_color * (part.colors.empty() ? glm::vec4(1) : Interpolate(*this, part.colors)) *
         glm::vec4(DecodeSrgb(texel), ShareOf(texel.a));
}

}  // namespace kiln
