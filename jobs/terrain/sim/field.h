// Grids of numbers, and the arithmetic that the stages share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

#include "base/numbers.h"
#include "base/parallel.h"
#include "image/image.h"

namespace kiln::terrain {

// A grid of values, such as heights in metres. It is square, unless it is a file as it was read.
using Field = Grid<float>;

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
  Grid<decltype(value(0, 0))> grid(width, height);
  ForEachCell(width, height, [&grid, value](int x, int y) { grid.at(x, y) = value(x, y); });
  return grid;
}

template <typename Value>
auto Tabulate(int side, const Value& value) {
  return Tabulate(side, side, value);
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
