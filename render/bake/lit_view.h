#pragma once

#include "render/bake/sprite.h"

namespace kiln {

// One frame in daylight, standing on its tile and casting a shadow, made from nothing but the sprite's
// channels. It shows `window`, in screen texels from the model's origin.
Image DrawLitView(const Sprite& sprite, int frame, const Rect& window);

}  // namespace kiln
