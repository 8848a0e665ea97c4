#include "render/toon/stage_ground.h"

#include <algorithm>

#include "image/color.h"
#include "render/toon/meadow.h"
#include "shaders/uniforms.h"

namespace kiln {

StageGround::StageGround(glm::ivec2 cell_size, const Projection& projection, const Sky& sky)
    : sky_(sky),
      texels_per_tile_(projection.Scale() * glm::dvec2(1, projection.tile_height / projection.tile_width)),
      headroom_(projection.HeightGivesPosition() ? 0 : cell_size.y / 2 + kMaxShake) {
  const glm::ivec2 size = cell_size + 2 * glm::ivec2(kMaxShake, kMaxShake + headroom_);
  const Image albedo =
      headroom_ > 0 ? PaintMeadowFromTheSide(size, texels_per_tile_.x) : PaintMeadow(size, texels_per_tile_);
  const auto lit = [&](Rgba texel) { return glm::vec4(DecodeSrgb(texel) * sky_.daylight(), 1); };
  lit_ = {"lit ground", gl::Format::kRgba32Float, Transformed(albedo, lit)};
}

glm::ivec2 StageGround::OffsetFor(glm::ivec2 middle, glm::ivec2 focus) const {
  // From above, the meadow is centred on what is shown. From the side, its edge must be at height 0.
  return lit_.size() / 2 - middle + glm::ivec2(0, std::clamp(focus.y, -headroom_, headroom_));
}

void StageGround::CopyTo(const gl::Texture& picture, const Rect& area, glm::ivec2 offset) const {
  picture.CopyFrom(lit_, area.corner() + offset, area);
}

ToonGroundUniforms StageGround::Bind(const gl::Pass& pass, const Camera& camera, glm::ivec2 offset) const {
  pass.Bind(1, lit_, {{.nearest = true, .mipmapped = false}});
  const Projection& projection = camera.projection;
  return {offset, glm::dmat3(projection.ToGame({1, 0}, 0), projection.ToGame({0, 1}, 0),
                             projection.ToGame(camera.window.corner(), 0))};
}

void StageGround::DrawPool(gl::Pass& pass, const PointLight& light, const Camera& camera,
                           const ToonGroundUniforms& uniforms) const {
  // The faintest band ends short of the light's range.
  const float reach = light.range * std::max(1 - std::sqrt(kFaintestBand / light.intensity), 0.0F);
  const float radius = std::sqrt(std::max(reach * reach - light.position.z * light.position.z, 0.0F));
  const glm::vec2 middle = camera.PixelOf({light.position.x, light.position.y, 0});
  const glm::vec2 half_size = texels_per_tile_ * radius;
  pass.Use({.shader = {"rectangle", "toon_ground", {"POOL"}}, .blend = gl::Blend::kAdd}, camera.Uniforms(),
           UniformsOf(sky_, {&light, 1}), uniforms,
           RectangleUniforms{{middle - half_size, middle + half_size}});
  pass.DrawRectangle();
}

}  // namespace kiln
