#include "render/geometry/triangulation.h"

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <random>

namespace kiln {
namespace {

// Triangles that all face the polygon's way, and add up to its area, cover it exactly.
void ExpectCovered(const std::vector<glm::vec2>& outline, double area) {
  // In a tilted plane, and from each corner in turn.
  const glm::vec3 across(0, 0.6, 0.8);
  const glm::vec3 up(-1, 0, 0);
  std::vector<glm::vec3> corners;
  corners.reserve(outline.size());
  for (const glm::vec2& point : outline) corners.push_back(point.x * across + point.y * up);
  for (size_t start = 0; start < corners.size(); ++start) {
    std::vector<uint32_t> triangles;
    Triangulate(corners, triangles);
    ASSERT_EQ(triangles.size(), 3 * (corners.size() - 2));
    double sum = 0;
    for (size_t i = 0; i < triangles.size(); i += 3) {
      const glm::vec3& a = corners[triangles[i]];
      const double part = glm::dot(glm::cross(corners[triangles[i + 1]] - a, corners[triangles[i + 2]] - a),
                                   glm::cross(across, up)) /
                          2;
      EXPECT_GE(part, -1e-5) << start;
      sum += part;
    }
    EXPECT_NEAR(sum, area, 1e-4) << start;
    std::ranges::rotate(corners, corners.begin() + 1);
  }
}

TEST(Triangulation, CoversConcaveShapes) {
  // A dart whose outer diagonal is the shorter, a T, and a square with a corner in line and one repeated.
  ExpectCovered({{0, 9}, {-1, 0}, {0, 1}, {1, 0}}, 8);
  ExpectCovered({{1, 0}, {2, 0}, {2, 2}, {3, 2}, {3, 3}, {0, 3}, {0, 2}, {1, 2}}, 5);
  ExpectCovered({{0, 0}, {1, 0}, {2, 0}, {2, 2}, {2, 2}, {0, 2}}, 4);
}

TEST(Triangulation, LeavesABridgedHoleOpen) {
  ExpectCovered({{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8);
}

TEST(Triangulation, CoversRandomStars) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> radius(0.1, 2);
  for (int count = 4; count < 30; ++count) {
    const double step = 2 * std::numbers::pi / count;
    std::vector<glm::vec2> star(count);
    for (int i = 0; i < count; ++i)
      star[i] = radius(random) * glm::vec2(std::cos(i * step), std::sin(i * step));
    double area = 0;
    for (int i = 0; i < count; ++i)
      area += glm::length(star[i]) * glm::length(star[(i + 1) % count]) * std::sin(step) / 2;
    ExpectCovered(star, area);
  }
}

}  // namespace
}  // namespace kiln
