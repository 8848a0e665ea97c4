#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "base/numbers.h"

namespace kiln {

// Returns noise from 0 to 1, which blends smoothly between random values at whole coordinates.
template <typename Real>
double ValueNoise(glm::vec<2, Real> place, uint32_t salt) {
  const glm::ivec2 cell(glm::floor(place));
  const glm::vec<2, Real> share = glm::smoothstep(Real{0}, Real{1}, glm::fract(place));
  const auto row = [&](int y) {
    return glm::mix(ShareOfPlace(cell.x, y, salt), ShareOfPlace(cell.x + 1, y, salt), share.x);
  };
  return glm::mix(row(cell.y), row(cell.y + 1), share.y);
}

// Returns the distance, in cells, to the nearest of some points that are scattered one to a cell. The pattern
// has `cells` a side, and repeats at whole coordinates. Worley, "A cellular texture basis function" (1996).
inline float CellNoise(glm::vec2 place, int cells, uint32_t salt) {
  const glm::vec2 scaled = glm::fract(place) * static_cast<float>(cells);
  float nearest = INFINITY;
  for (int i = 0; i < 9; ++i) {
    const glm::ivec2 cell = glm::ivec2(scaled) + glm::ivec2(i % 3 - 1, i / 3 - 1);
    const glm::ivec2 same = (cell + cells) % cells;
    const glm::vec2 within(ShareOfPlace(same.x, same.y, 2 * salt),
                           ShareOfPlace(same.x, same.y, 2 * salt + 1));
    nearest = std::min(nearest, glm::distance(scaled, glm::vec2(cell) + 0.1F + 0.8F * within));
  }
  return nearest;
}

}  // namespace kiln
