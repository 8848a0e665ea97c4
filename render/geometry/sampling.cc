#include "render/geometry/sampling.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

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

float AreaOf(const Part& part, size_t first) {
  const auto corner = [&](int i) { return part.positions[part.indices[first + i]]; };
  return glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
}

template <typename Visit>
void ForEachTriangle(std::span<const Surface> surfaces, const Visit& visit) {
  for (const Surface& surface : surfaces) {
    for (const Part& part : surface.parts) {
      for (size_t first = 0; first < part.indices.size(); first += 3)
        visit(part, surface.materials[part.material], first);
    }
  }
}

}  // namespace

Rgba NearestTexel(const TextureMap& map, glm::vec2 uv) {
  return map.image->at(WrapToTexel(uv.x, map.sampling.wrap_u, map.image->width),
                       WrapToTexel(uv.y, map.sampling.wrap_v, map.image->height));
}

Rgba SurfaceSample::Texel(MapSlot slot) const {
  const TextureMap& map = material.maps[slot];
  if (!map.image) return {255, 255, 255, 255};
  return NearestTexel(map, Interpolate(*this, part.uvs[slot]));
}

glm::vec4 SurfaceSample::BaseColor() const {
  const Rgba texel = Texel(kBaseMap);
  return material.base_color * (part.colors.empty() ? glm::vec4(1) : Interpolate(*this, part.colors)) *
         glm::vec4(DecodeSrgb(texel), ShareOf(texel.a));
}

void ForEachSample(std::span<const Surface> surfaces,
                   const std::function<void(const SurfaceSample&, float)>& visit) {
  constexpr float kSamples = 4000;
  // These steps spread points evenly. Roberts, "The unreasonable effectiveness of quasirandom sequences".
  constexpr glm::vec2 kSteps(0.7548777F, 0.5698403F);
  float total_area = 0;
  ForEachTriangle(surfaces, [&](const Part& part, const Material& /*material*/, size_t first) {
    total_area += AreaOf(part, first);
  });
  ForEachTriangle(surfaces, [&](const Part& part, const Material& material, size_t first) {
    const float share = AreaOf(part, first) / total_area;
    const int count = share > 0 ? 1 + static_cast<int>(share * kSamples) : 0;
    for (int i = 0; i < count; ++i) {
      glm::vec2 place = glm::fract(1.0F / 3 + kSteps * static_cast<float>(i));
      if (place.x + place.y > 1) place = 1.0F - place;
      visit({part, material, first, {place, 1 - place.x - place.y}}, share / count);
    }
  });
}

}  // namespace kiln
