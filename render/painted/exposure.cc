#include "render/painted/exposure.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>

namespace kiln::painted {
namespace {

constexpr double kWaterCellMetres = 3;
constexpr int kMostWaterCells = 128;

// Returns a point of a rectangle, at fractions of the way from its first corner to its second and its fourth.
template <typename Vector>
Vector Within(const std::vector<Vector>& corners, const glm::vec2& share) {
  return corners[0] + (corners[1] - corners[0]) * share.x + (corners[3] - corners[0]) * share.y;
}

bool IsBuried(const glm::vec3& first, const glm::vec3& second, const Set& set) {
  const Terrain& terrain = set.town.terrain;
  const auto cell_at = [&](const glm::vec3& point) {
    return (glm::dvec2(point.x, point.z) - terrain.corner) / terrain.size * glm::dvec2(terrain.segments);
  };
  const glm::dvec2 low = glm::floor(cell_at(glm::min(first, second)));
  const glm::dvec2 high = glm::ceil(cell_at(glm::max(first, second)));
  if (low.x < 0 || low.y < 0 || high.x > terrain.segments.x || high.y > terrain.segments.y) return false;
  for (auto row = static_cast<int>(low.y); row <= high.y; ++row) {
    for (auto column = static_cast<int>(low.x); column <= high.x; ++column) {
      if (set.heights.vertices().at(column, row) <= std::max(first.y, second.y)) return false;
    }
  }
  return true;
}

}  // namespace

Piece ExposedWater(const Piece& water, const Set& set) {
  const glm::dvec3 size = glm::abs(water.positions[2] - water.positions[0]);
  const glm::ivec2 cells =
      glm::clamp(glm::ivec2(glm::dvec2(size.x, size.z) / kWaterCellMetres), 1, kMostWaterCells);
  Piece exposed{water.name, water.picture, water.wrap};
  const auto stride = static_cast<uint32_t>(cells.x + 1);
  for (int row = 0; row <= cells.y; ++row) {
    for (int column = 0; column <= cells.x; ++column) {
      const auto own = static_cast<uint32_t>(exposed.positions.size());
      exposed.positions.push_back(Within(water.positions, glm::vec2(column, row) / glm::vec2(cells)));
      exposed.uvs.push_back(Within(water.uvs, glm::vec2(column, row) / glm::vec2(cells)));
      const uint32_t opposite = own - stride - 1;
      if (row > 0 && column > 0 && !IsBuried(exposed.positions[own], exposed.positions[opposite], set))
        exposed.triangles.insert(exposed.triangles.end(),
                                 {opposite, own - stride, own, opposite, own, own - 1});
    }
  }
  return exposed;
}

}  // namespace kiln::painted
