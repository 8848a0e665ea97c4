// The sun's shadows, which fall only on the terrain, as a map that lies over it.
#pragma once

#include "render/painted/set.h"

namespace kiln::painted {

// A part of the map. 255 is full shadow.
struct Shade {
  glm::ivec2 corner{0};
  Gray8Image levels;
};

// All of it, from what never moves.
Gray8Image StillShadows(const Set& set);

// The part that one more piece darkens, with its shadow alone.
Shade ShadowOf(const Piece& piece, const Set& set);

// Multiplies them into a ground map.
void DarkenGround(Image& ground, const Gray8Image& shadows, const Sun& sun);

}  // namespace kiln::painted
