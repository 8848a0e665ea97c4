// How a gallery sets a sheet out. It needs no OpenGL, so that a client can tell what fits on a page.
#pragma once

#include <span>

#include "render/sheets/sheet.h"

namespace kiln {

// Places are on the screen, in texels from the ground beneath the sheet, in the usual projection.
struct Stand {
  // Of the octagon that a projectile flies round.
  static constexpr int kCircuitSide = 20;

  Mount mount;
  // Of the figure's feet.
  glm::ivec2 figure{0};
  // Of all that is ever drawn.
  Rect bounds;
};

// For a sheet, which comes first, and its companions.
Stand StandFor(std::span<const SheetOptions* const> group);

}  // namespace kiln
