#include "render/scene/flip.h"

#include <utility>

#include "render/bake/ground.h"

namespace kiln {
namespace {

// Returns the texel that a flip brings to `place`. Both are measured from the anchor.
glm::ivec2 PlaceBeforeFlip(glm::ivec2 place, const Flip& flip) {
  if (flip.vertical) place.y = -1 - place.y;
  if (flip.horizontal) place.x = -1 - place.x;
  return flip.diagonal ? glm::ivec2(place.y, place.x) : place;
}

// Across the screen is x - y and down it is x + y, so each flip is a reflection of the ground.
Rgba FlippedNormal(Rgba normal, const Flip& flip) {
  if (flip.diagonal) normal.g = 255 - normal.g;
  if (flip.horizontal != flip.vertical) std::swap(normal.r, normal.g);
  if (flip.vertical) {
    normal.r = 255 - normal.r;
    normal.g = 255 - normal.g;
  }
  return normal;
}

// A cell owns the texels on its left edges but not those on its right, so its mirror image is not quite the
// cell. Ground is cut to its cell again, and takes what it lacks from the texel beside.
SpriteTexel TexelBeforeFlip(const Sprite& sprite, int frame, glm::ivec2 place, const Flip& flip) {
  if (sprite.ground && !IsInCell(sprite.projection, place.x, place.y)) return {};
  const glm::ivec2 source = PlaceBeforeFlip(place, flip);
  const SpriteTexel texel = sprite.FromAnchor(frame, source);
  return texel.covered() || !sprite.ground ? texel : sprite.FromAnchor(frame, source - glm::ivec2(1, 0));
}

}  // namespace

bool CanFlip(const SpriteFacts& sprite, const Flip& flip) {
  if (!sprite.ground) return !flip.diagonal && !flip.vertical;
  return !flip.diagonal || sprite.projection.tile_width == sprite.projection.tile_height;
}

Sprite Flipped(const Sprite& sprite, const Flip& flip) {
  Sprite flipped = sprite;
  if (flip.horizontal && !sprite.ground) flipped.anchor.x = sprite.frame_width() - sprite.anchor.x;
  for (int frame = 0; frame < sprite.frames; ++frame) {
    for (int y = 0; y < sprite.frame_height(); ++y) {
      for (int x = 0; x < sprite.frame_width(); ++x) {
        SpriteTexel& texel = flipped.at(frame, x, y);
        texel = TexelBeforeFlip(sprite, frame, glm::ivec2(x, y) - flipped.anchor, flip);
        if (texel.covered()) texel.normal = FlippedNormal(texel.normal, flip);
      }
    }
  }
  return flipped;
}

}  // namespace kiln
