#pragma once

#include "render/bake/sprite.h"

namespace kiln {

// A fixed sun and sky.
class Daylight {
 public:
  explicit Daylight(const SpriteFacts& sprite);

  // For a covered texel, with its emission.
  Rgba Shade(const SpriteTexel& texel) const;

 private:
  glm::vec3 halfway_;
  float emissive_scale_;
};

// One frame in daylight, standing on its tile and casting a shadow, made from nothing but the sprite's
// channels. It shows `window`, in screen texels from the model's origin.
Image DrawLitView(const Sprite& sprite, int frame, const Rect& window);

}  // namespace kiln
