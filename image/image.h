#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/memory.h"

namespace kiln {

// Cells in rows from the top, with no padding.
template <typename Cell>
struct Grid {
  Grid() = default;
  Grid(int columns, int rows) : width(columns), height(rows) {
    cells.reserve(static_cast<size_t>(columns) * rows);
    PreferHugePages(cells.data(), cells.capacity() * sizeof(Cell));
    cells.resize(static_cast<size_t>(columns) * rows);
  }
  Grid(int columns, int rows, Cell fill) : Grid(columns, rows) {
    for (Cell& cell : cells) cell = fill;
  }

  Cell& at(int x, int y) { return cells[static_cast<size_t>(y) * width + x]; }
  const Cell& at(int x, int y) const { return cells[static_cast<size_t>(y) * width + x]; }
  bool Contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  bool operator==(const Grid&) const = default;

  int width = 0;
  int height = 0;
  std::vector<Cell> cells;
};

// Each cell becomes a square of `zoom` a side.
template <typename Cell>
Grid<Cell> Enlarged(const Grid<Cell>& grid, int zoom) {
  Grid<Cell> large(grid.width * zoom, grid.height * zoom);
  for (int y = 0; y < grid.height; ++y) {
    Cell* row = &large.at(0, y * zoom);
    for (int x = 0; x < grid.width; ++x) std::fill_n(row + x * zoom, zoom, grid.at(x, y));
    for (int copy = 1; copy < zoom; ++copy) std::copy_n(row, large.width, &large.at(0, y * zoom + copy));
  }
  return large;
}

// Alpha is straight, never premultiplied.
struct Rgba {
  bool operator==(const Rgba&) const = default;

  uint8_t r = 0;
  uint8_t g = 0;
  uint8_t b = 0;
  uint8_t a = 0;
};

using Image = Grid<Rgba>;
using Gray8Image = Grid<uint8_t>;
using Gray16Image = Grid<uint16_t>;

struct Rect {
  bool operator==(const Rect&) const = default;
  int right() const { return x + width; }
  int bottom() const { return y + height; }

  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

inline Rect Union(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

inline bool Overlap(const Rect& a, const Rect& b) {
  return std::max(a.x, b.x) < std::min(a.right(), b.right()) &&
         std::max(a.y, b.y) < std::min(a.bottom(), b.bottom());
}

// Of no width or height if they do not overlap.
inline Rect Intersection(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(std::min(a.right(), b.right()) - x, 0),
          std::max(std::min(a.bottom(), b.bottom()) - y, 0)};
}

}  // namespace kiln
