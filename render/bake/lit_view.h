#pragma once

#include "render/bake/sprite.h"
#include "render/core/light.h"

namespace kiln {

// Lights a sprite's texels as a scene does at its default hour, without the scene's cast shadows and outline.
class SpriteShader {
 public:
  explicit SpriteShader(const SpriteFacts& sprite)
      : to_viewer_(sprite.projection.TowardsViewer()), emissive_scale_(sprite.emissive_scale) {}

  // Returns the displayed colour of a covered texel, with its emission. Pixel art has that ready.
  Rgba Shade(const SpriteTexel& texel) const;

 private:
  Sky sky_ = SkyAt();
  glm::vec3 to_viewer_;
  float emissive_scale_;
};

// Draws one frame in daylight, standing on its tile and casting a shadow, from nothing but the sprite's maps.
// It shows `window`, in screen texels from the model's origin.
Image DrawLitView(const Sprite& sprite, int frame, const Rect& window);

}  // namespace kiln
