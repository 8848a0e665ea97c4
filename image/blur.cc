#include "image/blur.h"

#include <algorithm>

namespace kiln {
namespace {

// Runs a box filter along each row and transposes the result, so that a second call does the columns.
template <typename Cell>
Grid<Cell> BlurRowsAndTranspose(const Grid<Cell>& grid, int radius) {
  using Sum = decltype(Cell() + Cell());
  Grid<Cell> transposed(grid.height, grid.width);
  const int last = grid.width - 1;
  const auto taps = static_cast<Sum>(2 * radius + 1);
  for (int y = 0; y < grid.height; ++y) {
    const Cell* row = &grid.at(0, y);
    Sum sum = 0;
    for (int x = -radius; x < radius; ++x) sum += row[std::clamp(x, 0, last)];
    for (int x = 0; x <= last; ++x) {
      const Sum entering = row[std::min(x + radius, last)];
      transposed.at(y, x) = static_cast<Cell>((sum + entering) / taps);
      sum += entering - row[std::max(x - radius, 0)];
    }
  }
  return transposed;
}

}  // namespace

template <typename Cell>
Grid<Cell> Blurred(Grid<Cell> grid, int radius) {
  if (radius < 1 || grid.cells.empty()) return grid;
  for (int pass = 0; pass < 4; ++pass) grid = BlurRowsAndTranspose(grid, radius);
  return grid;
}

template Grid<float> Blurred(Grid<float> grid, int radius);
template Grid<uint8_t> Blurred(Grid<uint8_t> grid, int radius);

}  // namespace kiln
