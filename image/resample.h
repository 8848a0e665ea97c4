// Changes a picture's size, or reads between its texels. Terrain has filters of its own, which must give the
// same bits on every processor.
#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <vector>

#include "base/parallel.h"
#include "image/image.h"

namespace kiln {

// What a filter finds beyond a grid: the nearest edge again, or the opposite side.
enum class Edges { kClamp, kWrap };

// Stretches a picture to any size with a tent filter, which mixes the values as they are stored. Enlarging is
// bilinear, and shrinking widens the filter so that no texel is skipped.
Image Resampled(Image picture, int width, int height, Edges edges);

// Returns the texel at (x, y) of the picture as if it were stretched to that size, with no mixing.
inline Rgba NearestTexel(const Image& picture, int x, int y, int width, int height) {
  return picture.at(x * picture.width / width, y * picture.height / height);
}

// Returns the sum of `sample(x, y)` over a rectangle.
template <typename Sample>
auto SumOver(const Rect& block, const Sample& sample) {
  decltype(sample(0, 0)) sum{};
  for (int y = block.y; y < block.bottom(); ++y) {
    for (int x = block.x; x < block.right(); ++x) sum += sample(x, y);
  }
  return sum;
}

// Shrinks `from` samples to `to` cells with a box filter. Each cell is `resolve(sum, count)` of the whole
// samples under it, which `sample(x, y)` gives. Both functions are called from several threads.
template <typename Sample, typename Resolve>
auto BoxFiltered(glm::ivec2 from, glm::ivec2 to, const Sample& sample, const Resolve& resolve) {
  const auto start = [&](int axis, int cell) {
    return static_cast<int>(int64_t{cell} * from[axis] / to[axis]);
  };
  std::vector<int> lefts(to.x + 1);
  for (int x = 0; x <= to.x; ++x) lefts[x] = start(0, x);
  Grid<decltype(resolve(sample(0, 0), 1))> small(to.x, to.y);
  ParallelFor(to.y, [&](int y) {
    const int top = start(1, y);
    const int rows = start(1, y + 1) - top;
    for (int x = 0; x < to.x; ++x) {
      const Rect block{lefts[x], top, lefts[x + 1] - lefts[x], rows};
      small.at(x, y) = resolve(SumOver(block, sample), block.width * rows);
    }
  });
  return small;
}

namespace resample_internal {

// The two cells on either side of a place along one axis, and the weight of the second.
struct Neighbours {
  template <typename Real>
  Neighbours(Real place, int size, Edges edges) {
    const auto length = static_cast<Real>(size);
    const Real from_first = place - Real{0.5};
    const Real within =
        edges == Edges::kWrap ? glm::mod(from_first, length) : std::min(from_first, length - 1);
    const Real inside = std::max(within, Real{0});
    first = std::min(static_cast<int>(inside), size - 1);
    second = first + 1 < size ? first + 1 : edges == Edges::kWrap ? 0 : first;
    weight = static_cast<float>(inside - static_cast<Real>(first));
  }

  int first;
  int second;
  float weight;
};

inline float ToFloats(float cell) { return cell; }
inline glm::vec4 ToFloats(Rgba cell) { return {cell.r, cell.g, cell.b, cell.a}; }

}  // namespace resample_internal

// Interpolates between the four cells around `place`, on the scale that they are stored in. A cell's centre
// lies half a unit from its corner. Returns a float, or a vec4 for an Image.
template <Edges kEdges, typename Cell, typename Real>
auto Bilinear(const Grid<Cell>& grid, glm::vec<2, Real> place) {
  using resample_internal::ToFloats;
  const resample_internal::Neighbours columns(place.x, grid.width, kEdges);
  const resample_internal::Neighbours rows(place.y, grid.height, kEdges);
  const auto along = [&](int y) {
    return glm::mix(ToFloats(grid.at(columns.first, y)), ToFloats(grid.at(columns.second, y)),
                    columns.weight);
  };
  return glm::mix(along(rows.first), along(rows.second), rows.weight);
}

}  // namespace kiln
