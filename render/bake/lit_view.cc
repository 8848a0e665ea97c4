#include "render/bake/lit_view.h"

#include <glm/geometric.hpp>

#include <algorithm>

#include "image/color.h"
#include "render/bake/ground.h"
#include "render/core/frame.h"
#include "render/core/physical.h"

namespace kiln {
namespace {

constexpr Rgba kGround{128, 144, 160, 255};
constexpr Rgba kTile{144, 160, 176, 255};
constexpr float kLightInShadow = 0.55F;

// Each texel is solid between its back and front heights. That stretch of its ray is laid on the ground.
Grid<uint8_t> ShadowFromHeights(const Sprite& sprite, int frame, const Rect& window) {
  const Projection& projection = sprite.projection;
  const glm::dvec3 to_sun = SkyAt().to_sun;
  const glm::dvec2 per_height = -projection.ToScreen(to_sun / to_sun.z);
  const double half_texel = 0.5 / std::max(projection.px_per_unit, projection.Scale() / 2);
  const double step = 0.7 / glm::length(per_height);
  const glm::dvec2 shift = glm::dvec2(0.5) - glm::dvec2(sprite.anchor) - glm::dvec2(window.corner());
  Grid<uint8_t> shaded(window.size());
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
        if (shaded.Contains(at)) shaded.at(at) = 1;
      }
    }
  }
  return shaded;
}

// A sprite that has a shadow of its own shows that. Pixel art shows no other, as it is not lit by the sun.
void DarkenGround(const Sprite& sprite, int frame, const Rect& window, Image& ground) {
  const auto own = [&](int x, int y) -> uint8_t {
    return sprite.FromAnchor(frame, {window.x + x, window.y + y}).shadow ? 1 : 0;
  };
  const bool uses_own = sprite.shadow_color || sprite.is_pixel_art || sprite.depth_range > 0;
  const Grid<uint8_t> shaded =
      uses_own ? GridOf(window.size(), own) : ShadowFromHeights(sprite, frame, window);
  for (size_t i = 0; i < shaded.cells.size(); ++i) {
    if (shaded.cells[i] != 0) ground.cells[i] = EncodeSrgb(DecodeSrgb(ground.cells[i]) * kLightInShadow);
  }
}

}  // namespace

Rgba SpriteShader::Shade(const SpriteTexel& texel) const {
  if (texel.lit.a != 0) return texel.lit;
  const SurfacePoint point{DecodeSrgb(texel.albedo), glm::normalize(DecodeLinear(texel.normal) * 2.0F - 1.0F),
                           DecodeLinear(texel.material)};
  return EncodeSrgb(
      ToneMap(ShadePhysical(point, to_viewer_, sky_) + DecodeSrgb(texel.emissive) * emissive_scale_));
}

Image DrawLitView(const Sprite& sprite, int frame, const Rect& window) {
  Image view = GridOf(window.size(), [&](int x, int y) {
    if (sprite.depth_range > 0)
      return window.y + y >= 0 && sprite.projection.tile_height == 0 ? kTile : kGround;
    return IsInCell(sprite.projection, window.x + x, window.y + y) ? kTile : kGround;
  });
  DarkenGround(sprite, frame, window, view);
  const SpriteShader shader(sprite);
  for (int y = 0; y < sprite.frame_height(); ++y) {
    for (int x = 0; x < sprite.frame_width(); ++x) {
      const glm::ivec2 at = glm::ivec2(x - window.x, y - window.y) - sprite.anchor;
      const SpriteTexel& texel = sprite.at(frame, x, y);
      if (texel.covered() && view.Contains(at)) view.at(at) = shader.Shade(texel);
    }
  }
  return view;
}

}  // namespace kiln
