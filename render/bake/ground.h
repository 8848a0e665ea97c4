// Ground tiles: the cell that they are cut to, and edge-matched sets of them (stochastic Wang tiles).
#pragma once

#include <optional>

#include "render/bake/sprite.h"

namespace kiln {

// Returns the frame that holds one cell, in screen texels from its centre.
Rect CellWindow(const Projection& projection);

// Returns the cell that owns the texel whose top left corner is at (x, y).
glm::ivec2 CellAt(const Projection& projection, int x, int y);
inline bool IsInCell(const Projection& projection, int x, int y) {
  return CellAt(projection, x, y) == glm::ivec2(0);
}

struct CellFaults {
  int holes = 0;
  int spills = 0;
};

// Counts the uncovered texels in a tile's cell, and the covered ones outside it, over all frames.
CellFaults CompareWithCell(const Sprite& sprite);

// Returns the variant for the map's cell (x, y). In a Wang set, its edges match its four neighbours'.
int PickVariant(const SpriteFacts& sprite, int x, int y);

// The sides are in the order of their bits in a Wang tile's combination.
enum Side { kNorth, kEast, kSouth, kWest };

struct EdgeMismatch {
  // The edge that fails to match the most others, and one of those.
  int variant;
  Side side;
  int other;
  // How many of the pairs of edges that may meet do not match.
  int pairs;
};

// Finds the worst edge of a Wang set, if any is wrong. Two edges differ if, for a stretch, colour or height
// jumps further across the seam than it does on either side of it.
std::optional<EdgeMismatch> FindEdgeMismatch(const Sprite& sprite);

}  // namespace kiln
