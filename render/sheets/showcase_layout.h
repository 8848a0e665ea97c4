// How a gallery sets a sheet out. It needs no OpenGL, so that a client can tell what fits on a page.
#pragma once

#include <span>

#include "render/sheets/sheet.h"

namespace kiln {

// Places are on the screen, in texels from the ground beneath the sheet.
struct ShowcaseLayout {
  // The side of the octagon that a projectile flies round.
  static constexpr int kCircuitSide = 20;

  Mount mount;
  // The place of the figure's feet.
  glm::ivec2 figure{0};
  // The bounds of all that is ever drawn.
  Rect bounds;
};

// Lays out a sheet, which comes first in `group`, and its companions.
ShowcaseLayout LayOutShowcase(std::span<const SheetOptions* const> group, const Projection& projection);

}  // namespace kiln
