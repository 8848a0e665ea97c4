#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cmath>

namespace kiln {

// An axis-aligned box around some points. It starts empty.
template <typename Vector>
struct BoundingBox {
  void Include(const Vector& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  Vector size() const { return high - low; }
  // Returns the middle of the box's underside, with y up.
  Vector Foot() const { return low + size() * Vector(0.5, 0, 0.5); }

  Vector low{INFINITY};
  Vector high{-INFINITY};
};

using Box = BoundingBox<glm::dvec3>;
using Box2 = BoundingBox<glm::dvec2>;

inline std::array<glm::vec3, 8> CornersOf(const Box& box) {
  std::array<glm::vec3, 8> corners{};
  for (int i = 0; i < 8; ++i) corners[i] = glm::mix(box.low, box.high, glm::bvec3(i & 1, i & 2, i & 4));
  return corners;
}

}  // namespace kiln
