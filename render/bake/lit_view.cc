#include "render/bake/lit_view.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "image/color.h"

namespace kiln {
namespace {

// High in the south-west, so that the two visible sides of a box differ and shadows fall to the right.
const glm::vec3 kToSun = glm::normalize(glm::vec3(-0.15F, 0.5F, 0.9F));
constexpr glm::vec3 kSunlight(0.80F, 0.73F, 0.60F);
constexpr glm::vec3 kSkyLight(0.40F, 0.44F, 0.52F);
constexpr glm::vec3 kGroundLight(0.24F, 0.21F, 0.19F);

constexpr Rgba kGround{128, 144, 160, 255};
constexpr Rgba kTile{144, 160, 176, 255};

// Leaves dim colours alone and rolls bright ones off without changing their hue.
glm::vec3 ToneMap(const glm::vec3& color) {
  constexpr float kKnee = 0.8F;
  const float peak = std::max({color.r, color.g, color.b});
  if (peak <= kKnee) return color;
  const float over = (peak - kKnee) / (1 - kKnee);
  return color * ((kKnee + (1 - kKnee) * over / (1 + over)) / peak);
}

Image DrawGround(const Projection& projection, const Rect& window) {
  Image ground(window.width, window.height);
  for (int y = 0; y < window.height; ++y) {
    const double half_width =
        (1 - 2 * std::abs(window.y + y + 0.5) / projection.tile_height) * projection.tile_width / 2;
    for (int x = 0; x < window.width; ++x) {
      ground.at(x, y) = std::abs(window.x + x + 0.5) <= half_width ? kTile : kGround;
    }
  }
  return ground;
}

// Each texel is solid between its back and front heights. That stretch of its ray is laid on the ground.
void DrawShadow(const Sprite& sprite, int frame, const Rect& window, Image& ground) {
  const Projection& projection = sprite.projection;
  const glm::dvec2 per_height = -projection.ToScreen(glm::dvec3(kToSun) / static_cast<double>(kToSun.z));
  const double half_texel = 0.5 / projection.px_per_unit;
  const double step = 0.7 / glm::length(per_height);
  const glm::dvec2 shift = glm::dvec2(0.5) - glm::dvec2(sprite.anchor) - glm::dvec2(window.x, window.y);
  Grid<uint8_t> shaded(window.width, window.height);
  for (int y = 0; y < sprite.frame_height(); ++y) {
    for (int x = 0; x < sprite.frame_width(); ++x) {
      const SpriteTexel& texel = sprite.at(frame, x, y);
      if (!texel.covered()) continue;
      // Half a texel more at each end, or a sheet with no thickness would cast stripes.
      const double back = std::max(sprite.HeightOf(texel.height_back) - half_texel, 0.0);
      const int steps = static_cast<int>((sprite.HeightOf(texel.height) + half_texel - back) / step);
      // Neighbouring rays overlap, so a long stretch can be walked in strides.
      for (int i = 0; i <= steps; i += 1 + steps / 32) {
        const glm::ivec2 at(glm::dvec2(x, y) + shift + per_height * (back + i * step));
        if (shaded.Contains(at.x, at.y)) shaded.at(at.x, at.y) = 1;
      }
    }
  }
  for (size_t i = 0; i < shaded.cells.size(); ++i) {
    if (shaded.cells[i] != 0) ground.cells[i] = EncodeSrgb(DecodeSrgb(ground.cells[i]) * 0.55F);
  }
}

}  // namespace

Daylight::Daylight(const SpriteFacts& sprite)
    : halfway_(glm::normalize(kToSun + glm::vec3(sprite.projection.TowardsViewer()))),
      emissive_scale_(sprite.emissive_scale) {}

Rgba Daylight::Shade(const SpriteTexel& texel) const {
  const glm::vec3 albedo = DecodeSrgb(texel.albedo);
  const glm::vec3 normal = glm::normalize(DecodeLinear(texel.normal) * 2.0F - 1.0F);
  const glm::vec3 material = DecodeLinear(texel.material);
  const float metallic = material.r;
  const float roughness = std::max(material.g, 0.25F);

  const glm::vec3 sun = kSunlight * std::max(glm::dot(normal, kToSun), 0.0F);
  const glm::vec3 ambient = glm::mix(kGroundLight, kSkyLight, normal.z * 0.5F + 0.5F);
  // GGX's distribution (Walter et al. 2007), with visibility taken as a constant.
  const float alpha2 = roughness * roughness * roughness * roughness;
  const float cosine = std::max(glm::dot(normal, halfway_), 0.0F);
  const float spread = cosine * cosine * (alpha2 - 1) + 1;
  const float highlight = alpha2 / (4 * spread * spread);

  const glm::vec3 reflectance = glm::mix(glm::vec3(0.08F * material.b), albedo, metallic);
  const glm::vec3 lit = albedo * (ambient + sun * (1 - 0.7F * metallic)) + reflectance * sun * highlight;
  return EncodeSrgb(ToneMap(lit + DecodeSrgb(texel.emissive) * emissive_scale_));
}

Image DrawLitView(const Sprite& sprite, int frame, const Rect& window) {
  Image view = DrawGround(sprite.projection, window);
  DrawShadow(sprite, frame, window, view);
  const Daylight daylight(sprite);
  for (int y = 0; y < sprite.frame_height(); ++y) {
    for (int x = 0; x < sprite.frame_width(); ++x) {
      const glm::ivec2 at = glm::ivec2(x - window.x, y - window.y) - sprite.anchor;
      const SpriteTexel& texel = sprite.at(frame, x, y);
      if (texel.covered() && view.Contains(at.x, at.y)) {
        view.at(at.x, at.y) = daylight.Shade(texel);
      }
    }
  }
  return view;
}

}  // namespace kiln
