// Copies cells from one grid to another, with no blending.
#pragma once

#include <algorithm>

#include "image/image.h"

namespace kiln {

// Copies all of `from` into `to` at (left, top), each cell as a square of `zoom` a side. It must fit there.
template <typename Cell>
void Paste(const Grid<Cell>& from, Grid<Cell>& to, int left, int top, int zoom = 1) {
  for (int y = 0; y < from.height && from.width > 0; ++y) {
    const Cell* source = &from.at(0, y);
    Cell* row = &to.at(left, top + y * zoom);
    if (zoom == 1) {
      std::copy_n(source, from.width, row);
      continue;
    }
    for (int x = 0, width = from.width; x < width; ++x) std::fill_n(row + x * zoom, zoom, source[x]);
    for (int copy = 1; copy < zoom; ++copy) std::copy_n(row, from.width * zoom, row + copy * to.width);
  }
}

// Returns the grid with each cell as a square of `zoom` a side.
template <typename Cell>
Grid<Cell> Enlarged(const Grid<Cell>& grid, int zoom) {
  Grid<Cell> large(grid.width * zoom, grid.height * zoom);
  Paste(grid, large, 0, 0, zoom);
  return large;
}

// Returns a copy of `part`, which must lie within the grid.
template <typename Cell>
Grid<Cell> Cropped(const Grid<Cell>& grid, const Rect& part) {
  Grid<Cell> cropped(part.size());
  for (int y = 0; y < part.height && part.width > 0; ++y)
    std::copy_n(&grid.at(part.x, part.y + y), part.width, &cropped.at(0, y));
  return cropped;
}

}  // namespace kiln
