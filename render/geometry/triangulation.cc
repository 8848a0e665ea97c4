#include "render/geometry/triangulation.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <algorithm>

namespace kiln {
namespace {

// Returns a positive number if the path from `a` through `b` to `c` turns left.
double Turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Drops the axis the polygon faces most, so collinear points stay exactly so. The result runs anticlockwise.
std::vector<glm::dvec2> ProjectPolygon(std::span<const glm::vec3> corners) {
  const glm::dvec3 normal = PolygonNormal(corners);
  const glm::dvec3 size = glm::abs(normal);
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const double mirror = normal[axis] < 0 ? -1 : 1;
  std::vector<glm::dvec2> points;
  points.reserve(corners.size());
  for (const glm::vec3& corner : corners)
    points.emplace_back(mirror * corner[(axis + 1) % 3], corner[(axis + 2) % 3]);
  return points;
}

// Follows Eberly, "Triangulation by Ear Clipping".
class EarClipper {
 public:
  explicit EarClipper(std::vector<glm::dvec2> points) : points_(std::move(points)), ring_(points_.size()) {
    const auto count = static_cast<uint32_t>(points_.size());
    for (uint32_t i = 0; i < count; ++i) ring_[i] = {(i + count - 1) % count, (i + 1) % count};
    for (uint32_t i = 0; i < count; ++i) {
      if (!IsConvex(i)) dents_.push_back(i);
    }
    for (uint32_t i = 0; i < count; ++i) ring_[i].is_ear = IsEar(i);
  }

  void Clip(std::vector<uint32_t>& triangles) {
    // From here a convex polygon becomes a fan about its first corner, as modelling programs show a quad.
    uint32_t at = 1;
    for (size_t left = points_.size(); left >= 3; --left) {
      // A polygon that crosses itself may have no ear, and then loses any corner.
      for (size_t tried = 0; tried < left && !ring_[at].is_ear; ++tried) at = ring_[at].next;
      const auto [previous, next, is_ear] = ring_[at];
      triangles.insert(triangles.end(), {previous, at, next});
      ring_[previous].next = next;
      ring_[next].previous = previous;
      std::erase_if(dents_, [&](uint32_t dent) { return dent == at || IsConvex(dent); });
      for (const uint32_t neighbor : {previous, next}) ring_[neighbor].is_ear = IsEar(neighbor);
      at = next;
    }
  }

 private:
  struct Corner {
    uint32_t previous = 0;
    uint32_t next = 0;
    bool is_ear = false;
  };

  bool IsConvex(uint32_t i) const {
    return Turn(points_[ring_[i].previous], points_[i], points_[ring_[i].next]) > 0;
  }

  bool IsEar(uint32_t i) const {
    const glm::dvec2& a = points_[ring_[i].previous];
    const glm::dvec2& b = points_[i];
    const glm::dvec2& c = points_[ring_[i].next];
    // A repeated corner or a spike of no width covers nothing, and would block its neighbours.
    if (a == b || b == c || a == c) return true;
    const auto blocks = [&](uint32_t dent) {
      const glm::dvec2& p = points_[dent];
      // The ends of a bridge to a hole occur twice.
      return p != a && p != b && p != c && Turn(a, b, p) >= 0 && Turn(b, c, p) >= 0 && Turn(c, a, p) >= 0;
    };
    return IsConvex(i) && std::ranges::none_of(dents_, blocks);
  }

  std::vector<glm::dvec2> points_;
  std::vector<Corner> ring_;
  // The corners that are not convex. Only those can lie within an ear.
  std::vector<uint32_t> dents_;
};

// Returns whether the polygon is a quad whose diagonal from the first corner lies inside it, as is usual.
bool SplitsAtFirstCorner(std::span<const glm::vec3> c) {
  if (c.size() != 4) return false;
  const glm::dvec3 diagonal = c[2] - c[0];
  return glm::dot(glm::cross(glm::dvec3(c[1] - c[0]), diagonal),
                  glm::cross(diagonal, glm::dvec3(c[3] - c[0]))) > 0;
}

}  // namespace

glm::dvec3 PolygonNormal(std::span<const glm::vec3> corners) {
  glm::dvec3 normal(0);
  for (size_t i = 2; i < corners.size(); ++i) {
    normal += glm::cross(glm::dvec3(corners[i - 1] - corners[0]), glm::dvec3(corners[i] - corners[0]));
  }
  return normal;
}

void Triangulate(std::span<const glm::vec3> corners, std::vector<uint32_t>& triangles) {
  if (corners.size() == 3) {
    triangles.insert(triangles.end(), {0, 1, 2});
  } else if (SplitsAtFirstCorner(corners)) {
    triangles.insert(triangles.end(), {0, 1, 2, 0, 2, 3});
  } else if (corners.size() > 3) {
    EarClipper(ProjectPolygon(corners)).Clip(triangles);
  }
}

}  // namespace kiln
