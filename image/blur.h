#pragma once

#include "image/image.h"

namespace kiln {

// Blurs with two box filters in a row, each of which reaches `radius` cells, so the cost does not depend on
// the radius. Edges are clamped. A cell is a float or a uint8_t, which each pass rounds down.
template <typename Cell>
Grid<Cell> Blurred(Grid<Cell> grid, int radius);

}  // namespace kiln
