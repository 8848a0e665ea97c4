// Ground tiles: the cell that they are cut to, and edge-matched sets of them (stochastic Wang tiles).
#pragma once

#include <optional>

#include "render/bake/sprite.h"

namespace kiln {

// The frame that holds one cell's diamond, in screen texels from its centre.
Rect CellWindow(const Projection& projection);

// The cell that owns the texel whose top left corner is at (x, y).
glm::ivec2 CellAt(const Projection& projection, int x, int y);
inline bool IsInCell(const Projection& projection, int x, int y) {
  return CellAt(projection, x, y) == glm::ivec2(0);
}

struct CellFaults {
  int holes = 0;
  int spills = 0;
};

// Over all of a tile's frames: the cell's texels that are not covered, and the covered ones outside it.
CellFaults CompareWithCell(const Sprite& sprite);

// The variant to draw in the map's cell (x, y). In a Wang set, it agrees with its four neighbours' edges.
int PickVariant(const SpriteFacts& sprite, int x, int y);

// In the order of their bits in a Wang tile's combination.
enum Side { kNorth, kEast, kSouth, kWest };

struct EdgeMismatch {
  // The edge that fails to match the most others, and one of those.
  int variant;
  Side side;
  int other;
  // Of all pairs of edges that may meet.
  int pairs;
};

// Two edges differ if, for a stretch, colour or height jumps further across the seam than it does on either
// side of it. `sprite` is a Wang set.
std::optional<EdgeMismatch> FindEdgeMismatch(const Sprite& sprite);

}  // namespace kiln
