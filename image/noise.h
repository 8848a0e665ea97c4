#pragma once

#include <glm/common.hpp>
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

}  // namespace kiln
