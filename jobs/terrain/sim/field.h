// Grids of numbers, and the arithmetic that the stages share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "image/blit.h"
#include "image/image.h"

namespace kiln::terrain {

// A grid of values, such as heights in metres.
using Field = Grid<float>;

// A part of a square grid whose outer vertices lie on the map's edges. Whatever is worked out for a window
// depends only on each vertex's place in the whole grid, so windows agree where they overlap.
struct Window {
  static Window Whole(int side) { return {side, {0, 0, side, side}}; }

  bool operator==(const Window&) const = default;
  Window Grown(int margin) const { return {side, Intersection(area.Grown(margin), Whole(side).area)}; }
  // Returns the part of a grid of another size from which this one can be resampled.
  Window On(int other_side) const;

  int side = 0;
  Rect area;
};

// Returns a grid of zeros. Most of a large one's cost is the kernel's, which all threads share here.
template <typename Cell>
Grid<Cell> Blank(int width, int height) {
  constexpr int kRunLength = (4 << 20) / sizeof(Cell);
  Grid<Cell> grid;
  grid.width = width;
  grid.height = height;
  const int count = width * height;
  grid.cells.reserve(count);
  PreferHugePages(grid.cells.data(), count * sizeof(Cell));
  if (count > kRunLength / 2) {
    ParallelRuns(count, kRunLength, [&](int begin, int end) {
      Prefault(grid.cells.data() + begin, (end - begin) * sizeof(Cell));
    });
  }
  grid.cells.resize(count);
  return grid;
}

// Calls `body(x, y)` for every cell of a grid, on all threads.
template <typename Body>
void ForEachCell(int width, int height, const Body& body) {
  ParallelFor(height, [&](int y) {
    // No store can touch a copy's captures, which lets the compiler vectorise the loop.
    const Body visit = body;
    for (int x = 0, end = width; x < end; ++x) visit(x, y);
  });
}

template <typename Body>
void ForEachCell(int side, const Body& body) {
  ForEachCell(side, side, body);
}

// Returns a grid that is filled with `value(x, y)`.
template <typename Value>
auto Tabulate(int width, int height, const Value& value) {
  auto grid = Blank<decltype(value(0, 0))>(width, height);
  ForEachCell(width, height, [&grid, value](int x, int y) { grid.at(x, y) = value(x, y); });
  return grid;
}

template <typename Value>
auto Tabulate(int side, const Value& value) {
  return Tabulate(side, side, value);
}

// Returns the part `to` of a grid that covers `from`. An empty grid stays empty.
template <typename Cell>
Grid<Cell> Cropped(const Grid<Cell>& grid, const Window& from, const Window& to) {
  return grid.cells.empty() ? grid : kiln::Cropped(grid, to.area.Moved(-from.area.corner()));
}

template <typename Cell>
void Crop(Grid<Cell>& grid, const Window& from, const Window& to) {
  if (from != to) grid = Cropped(grid, from, to);
}

// Returns the lowest and highest values.
std::pair<float, float> Extremes(const Field& field);

void Clamp(double low, double high, Field& field);

inline float Mix(float from, float to, float share) { return from + (to - from) * share; }

// Eases from 0 at `start` to 1 at `full`, which must differ.
inline float Ramp(float start, float full, float value) {
  const float t = Saturate((value - start) / (full - start));
  return t * t * (3 - 2 * t);
}

// Converts an angle to a slope, as rise over run.
inline double SlopeOf(double degrees) { return std::tan(degrees * std::numbers::pi / 180); }

}  // namespace kiln::terrain
