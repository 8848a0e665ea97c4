#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/memory.h"

namespace kiln {

// A two-dimensional array, stored in rows from the top with no padding.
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

// Returns the rectangle that both cover. Its width or height is 0 if they do not overlap.
inline Rect Intersection(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(std::min(a.right(), b.right()) - x, 0),
          std::max(std::min(a.bottom(), b.bottom()) - y, 0)};
}

}  // namespace kiln
