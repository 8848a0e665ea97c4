// Casts the sun's shadows, which fall only on the terrain, into a shadow map that covers it.
#pragma once

#include "render/painted/set.h"

namespace kiln::painted {

// A rectangle of the shadow map, in which 255 is full shadow.
struct ShadowPatch {
  Rect area() const { return Rect::At(corner, levels.size()); }

  glm::ivec2 corner{0};
  Gray8Image levels;
};

// Returns the whole shadow map for the things that never move.
Gray8Image StillShadows(const Set& set);

// Returns the shadow of one piece, in just the rectangle that it may darken.
ShadowPatch ShadowOf(const Piece& piece, const Set& set);

// Multiplies a shadow map into a ground map.
void DarkenGround(Image& ground, const Gray8Image& shadows, const Sun& sun);

}  // namespace kiln::painted
