#pragma once

#include <glm/vec2.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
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
  explicit Grid(glm::ivec2 size) : Grid(size.x, size.y) {}
  Grid(int columns, int rows, Cell fill) : Grid(columns, rows) {
    for (Cell& cell : cells) cell = fill;
  }

  glm::ivec2 size() const { return {width, height}; }
  Cell& at(int x, int y) { return cells[static_cast<size_t>(y) * width + x]; }
  const Cell& at(int x, int y) const { return cells[static_cast<size_t>(y) * width + x]; }
  Cell& at(glm::ivec2 place) { return at(place.x, place.y); }
  const Cell& at(glm::ivec2 place) const { return at(place.x, place.y); }
  bool Contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  bool Contains(glm::ivec2 place) const { return Contains(place.x, place.y); }
  bool operator==(const Grid&) const = default;

  int width = 0;
  int height = 0;
  std::vector<Cell> cells;
};

// Returns a grid whose cells are `cell_at(x, y)`.
template <typename CellAt>
auto GridOf(glm::ivec2 size, const CellAt& cell_at) {
  Grid<decltype(cell_at(0, 0))> grid(size);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) grid.at(x, y) = cell_at(x, y);
  }
  return grid;
}

// Returns a grid whose cells are `convert` of this one's.
template <typename Cell, typename Convert>
auto Transformed(const Grid<Cell>& grid, const Convert& convert) {
  Grid<decltype(convert(Cell()))> converted(grid.size());
  std::ranges::transform(grid.cells, converted.cells.begin(), convert);
  return converted;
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
  static Rect At(glm::ivec2 corner, glm::ivec2 size) { return {corner.x, corner.y, size.x, size.y}; }

  bool operator==(const Rect&) const = default;
  glm::ivec2 corner() const { return {x, y}; }
  glm::ivec2 size() const { return {width, height}; }
  glm::ivec2 middle() const { return corner() + size() / 2; }
  int right() const { return x + width; }
  int bottom() const { return y + height; }
  Rect Moved(glm::ivec2 by) const { return At(corner() + by, size()); }
  Rect Grown(int margin) const { return At(corner() - margin, size() + 2 * margin); }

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

// Returns the smallest rectangle around the cells of `area` for which `holds(x, y)`, if there are any.
template <typename Holds>
std::optional<Rect> BoundsWhere(const Rect& area, const Holds& holds) {
  std::optional<Rect> bounds;
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      if (holds(x, y)) bounds = Union(bounds.value_or(Rect{x, y, 1, 1}), {x, y, 1, 1});
    }
  }
  return bounds;
}

inline bool HasAlphaBelow(const Image& picture, int level) {
  return std::ranges::any_of(picture.cells, [&](Rgba texel) { return texel.a < level; });
}

}  // namespace kiln
