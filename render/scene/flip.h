// Flips sprites on the screen, as a level editor flips tiles.
#pragma once

#include "render/bake/sprite.h"

namespace kiln {

// The flips apply in this order.
struct Flip {
  bool operator==(const Flip&) const = default;

  // Swaps the screen's two axes.
  bool diagonal = false;
  bool horizontal = false;
  bool vertical = false;
};

// Any sprite has a mirror image. Only ground can be turned upside down, and only square ground on its side.
bool CanFlip(const SpriteFacts& sprite, const Flip& flip);

// Returns the sprite flipped about its anchor, with normals to match. It needs CanFlip, and a yaw of 45
// degrees.
Sprite Flipped(const Sprite& sprite, const Flip& flip);

}  // namespace kiln
