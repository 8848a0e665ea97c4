#include "jobs/lods/foliage.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>

#include "base/parallel.h"
#include "jobs/lods/samples.h"
#include "jobs/lods/triangle_tree.h"

namespace kiln::lods {
namespace {

constexpr float kLargestLeafScale = 6;
// A group's leaves lie within this many tolerances of its centre, beyond the leaf that stands for them.
constexpr float kGroupReach = 2;
constexpr int kCoverageDirections = 12;
constexpr int kRaysAcross = 64;
constexpr float kLargestGrowth = 2;
constexpr int kGrowthSteps = 5;

}  // namespace

Foliage::Foliage(const TriangleMesh& original, const std::vector<Shape>& shapes)
    : shapes_(shapes), bounds_(original.Bounds()), coverage_(Coverage(original)) {}

bool Foliage::IsLeaf(uint32_t shell) const {
  const Shape& shape = shapes_[shell];
  return (shape.cut_area > 0.05F * shape.area || shape.IsSheet()) &&
         shape.Length() < 0.9 * glm::length(bounds_.size());
}

void Foliage::Group(std::span<uint32_t> leaves, float tolerance, std::vector<Placement>& placements) const {
  Box spread;
  float area = 0;
  glm::vec3 centre(0);
  for (const uint32_t leaf : leaves) {
    spread.Include(shapes_[leaf].centre);
    area += shapes_[leaf].area;
    centre += shapes_[leaf].area * shapes_[leaf].centre;
  }
  centre /= area;
  const uint32_t chosen = std::ranges::min(
      leaves, {}, [&](uint32_t leaf) { return glm::distance(shapes_[leaf].centre, centre); });
  const float scale = std::sqrt(area / shapes_[chosen].area);
  const float radius = std::sqrt(shapes_[chosen].area) / 2;
  const glm::dvec3 size = spread.size();
  if (leaves.size() == 1 || (scale <= std::min(1 + tolerance / radius, kLargestLeafScale) &&
                             glm::length(size) / 2 <= radius + kGroupReach * tolerance)) {
    for (const uint32_t leaf : leaves) placements[leaf].share = 0;
    placements[chosen] = {leaves.size() == 1 ? 1 : scale * scale, centre};
    return;
  }
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return size[i]; });
  std::ranges::stable_sort(leaves, {}, [&](uint32_t leaf) { return shapes_[leaf].centre[axis]; });
  Group(leaves.first(leaves.size() / 2), tolerance, placements);
  Group(leaves.subspan(leaves.size() / 2), tolerance, placements);
}

TriangleMesh Foliage::Place(const TriangleMesh& level, const std::vector<Placement>& placements,
                            float growth) const {
  std::vector<Vertex> corners = level.Corners();
  std::erase_if(corners, [&](const Vertex& corner) { return placements[corner.shell].share == 0; });
  for (Vertex& corner : corners) {
    const auto& [share, centre] = placements[corner.shell];
    if (share == 1) continue;
    const Shape& shape = shapes_[corner.shell];
    const float scale = 1 + growth * (std::sqrt(share) - 1);
    const auto moved = [&](const glm::vec3& point) { return centre + scale * (point - shape.centre); };
    // The leaf is pushed back within the plant's bounds, so that grass stays on the ground.
    const glm::vec3 push = glm::max(glm::vec3(bounds_.low) - moved(shape.bounds.low), 0.0F) +
                           glm::min(glm::vec3(bounds_.high) - moved(shape.bounds.high), 0.0F);
    corner.position =
        glm::clamp(moved(corner.position) + push, glm::vec3(bounds_.low), glm::vec3(bounds_.high));
  }
  return level.WithTriangles(corners);
}

int Foliage::Coverage(const TriangleMesh& mesh) const {
  const TriangleTree tree(mesh);
  const auto is_solid = [&](const SurfacePoint& point) { return !mesh.IsCutAway(point); };
  const std::vector<glm::vec3> directions = SpreadDirections(2 * kCoverageDirections);
  const glm::vec3 middle = (bounds_.low + bounds_.high) / 2.0;
  const float radius = glm::length(bounds_.size()) / 2;
  std::atomic<int> hits = 0;
  ParallelFor(kCoverageDirections * kRaysAcross * kRaysAcross, [&](int ray) {
    const glm::vec3 back = directions[ray / (kRaysAcross * kRaysAcross)];
    const glm::vec3 right = glm::normalize(glm::cross(glm::vec3(0, 1, 0), back));
    const glm::vec2 place =
        (glm::vec2(ray % kRaysAcross, ray / kRaysAcross % kRaysAcross) + 0.5F) * (2.0F / kRaysAcross) - 1.0F;
    const glm::vec3 origin = middle + radius * (back + place.x * right + place.y * glm::cross(back, right));
    if (tree.Blocks(origin, -back, INFINITY, is_solid)) ++hits;
  });
  return hits;
}

TriangleMesh Foliage::Thin(const TriangleMesh& level, float tolerance) const {
  // Leaves and flowers are thinned apart, so that neither takes the other's place.
  std::map<uint32_t, std::vector<uint32_t>> leaves_by_material;
  std::vector<bool> is_listed(shapes_.size());
  for (const Vertex& vertex : level.vertices) {
    if (!is_listed[vertex.shell] && IsLeaf(vertex.shell))
      leaves_by_material[vertex.material].push_back(vertex.shell);
    is_listed[vertex.shell] = true;
  }
  std::vector<Placement> placements(shapes_.size());
  for (auto& [material, leaves] : leaves_by_material) Group(leaves, tolerance, placements);
  if (std::ranges::count(placements, 0.0F, &Placement::share) == 0) return level;
  // Leaves overlap, so keeping their area does not keep their coverage. Bisection finds the growth that does.
  float growth = kLargestGrowth / 2;
  float step = growth / 2;
  for (int i = 0; i < kGrowthSteps; ++i, step /= 2)
    growth += Coverage(Place(level, placements, growth)) < coverage_ ? step : -step;
  return Place(level, placements, growth);
}

}  // namespace kiln::lods
