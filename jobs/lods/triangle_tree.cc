#include "jobs/lods/triangle_tree.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace kiln::lods {
namespace {

constexpr uint32_t kLeafTriangles = 4;

float LargestOf(const glm::vec3& v) { return std::max({v.x, v.y, v.z}); }

auto DistanceToBoxFrom(const glm::vec3& position) {
  return [position](const glm::vec3& low, const glm::vec3& high) {
    return glm::distance(position, glm::clamp(position, low, high));
  };
}

// Returns the barycentric coordinates of the place where a line crosses a triangle's plane, and how far along
// the line that is. Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection".
std::pair<glm::vec3, float> CrossPlane(const TriangleMesh& mesh, uint32_t triangle, const glm::vec3& origin,
                                       const glm::vec3& direction) {
  const glm::vec3 first = mesh.Corner(triangle, 0).position;
  const glm::vec3 edge1 = mesh.Corner(triangle, 1).position - first;
  const glm::vec3 edge2 = mesh.Corner(triangle, 2).position - first;
  const glm::vec3 p = glm::cross(direction, edge2);
  const glm::vec3 q = glm::cross(origin - first, edge1);
  const glm::vec3 solution =
      glm::vec3(glm::dot(origin - first, p), glm::dot(direction, q), glm::dot(edge2, q)) / glm::dot(edge1, p);
  return {{1 - solution.x - solution.y, solution.x, solution.y}, solution.z};
}

// It is false for NaN, which a line in the triangle's plane gives.
bool IsInTriangle(const glm::vec3& weights) { return weights.x >= 0 && weights.y >= 0 && weights.z >= 0; }

}  // namespace

TriangleTree::TriangleTree(const TriangleMesh& mesh) : mesh_(mesh), triangles_(mesh.TriangleCount()) {
  std::iota(triangles_.begin(), triangles_.end(), 0);
  std::vector<glm::vec3> centres;
  centres.reserve(triangles_.size());
  for (const uint32_t triangle : triangles_) centres.push_back(mesh.At({triangle}, &Vertex::position));
  Build(0, triangles_.size(), centres);
}

void TriangleTree::Build(uint32_t begin, uint32_t end, const std::vector<glm::vec3>& centres) {
  Branch branch{glm::vec3(INFINITY), glm::vec3(-INFINITY), begin, end};
  for (uint32_t i = 3 * begin; i < 3 * end; ++i) {
    const glm::vec3 position = mesh_.Corner(triangles_[i / 3], i % 3).position;
    branch.low = glm::min(branch.low, position);
    branch.high = glm::max(branch.high, position);
  }
  const size_t index = branches_.size();
  branches_.push_back(branch);
  if (end - begin <= kLeafTriangles) return;
  const glm::vec3 size = branch.high - branch.low;
  const int axis = size.x == LargestOf(size) ? 0 : size.y == LargestOf(size) ? 1 : 2;
  const uint32_t middle = (begin + end) / 2;
  std::nth_element(triangles_.begin() + begin, triangles_.begin() + middle, triangles_.begin() + end,
                   [&](uint32_t a, uint32_t b) { return centres[a][axis] < centres[b][axis]; });
  Build(begin, middle, centres);
  branches_[index].second = branches_.size();
  Build(middle, end, centres);
}

template <typename Distance, typename Visit>
bool TriangleTree::Search(uint32_t branch, const float& reach, const Distance& distance_to,
                          const Visit& visit) const {
  const Branch& here = branches_[branch];
  if (here.second == 0)
    return std::any_of(triangles_.begin() + here.begin, triangles_.begin() + here.end, visit);
  const auto child = [&](uint32_t index) {
    return std::pair(distance_to(branches_[index].low, branches_[index].high), index);
  };
  const auto [nearer, farther] = std::minmax({child(branch + 1), child(here.second)});
  return (nearer.first < reach && Search(nearer.second, reach, distance_to, visit)) ||
         (farther.first < reach && Search(farther.second, reach, distance_to, visit));
}

TriangleTree::Found TriangleTree::NearestOn(uint32_t triangle, const glm::vec3& position) const {
  const auto [weights, height] =
      CrossPlane(mesh_, triangle, position, glm::normalize(mesh_.AreaNormal(triangle)));
  if (IsInTriangle(weights)) return {{triangle, weights}, std::abs(height)};
  Found nearest{{triangle}, INFINITY};
  for (int from = 0, to = 2; from < 3; to = from++) {
    const glm::vec3 offset = position - mesh_.Corner(triangle, from).position;
    const glm::vec3 edge = mesh_.Corner(triangle, to).position - mesh_.Corner(triangle, from).position;
    const float along = std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0F, 1.0F);
    const float distance = glm::distance(offset, along * edge);
    if (!(distance < nearest.distance)) continue;
    nearest = {{triangle, glm::vec3(0)}, distance};
    nearest.point.weights[from] = 1 - along;
    nearest.point.weights[to] = along;
  }
  return nearest;
}

bool TriangleTree::HasPointWithin(float radius, const glm::vec3& position, Filter counts) const {
  return Search(0, radius, DistanceToBoxFrom(position), [&](uint32_t triangle) {
    const Found found = NearestOn(triangle, position);
    return found.distance <= radius && counts(found.point);
  });
}

std::optional<TriangleTree::Found> TriangleTree::Nearest(const glm::vec3& position, Filter counts) const {
  std::optional<Found> nearest;
  float reach = INFINITY;
  Search(0, reach, DistanceToBoxFrom(position), [&](uint32_t triangle) {
    if (const Found found = NearestOn(triangle, position); found.distance < reach && counts(found.point)) {
      nearest = found;
      reach = found.distance;
    }
    return false;
  });
  return nearest;
}

bool TriangleTree::Blocks(const glm::vec3& origin, const glm::vec3& direction, float length,
                          Filter counts) const {
  const glm::vec3 inverse = 1.0F / direction;
  const auto distance_to = [&](const glm::vec3& low, const glm::vec3& high) {
    const glm::vec3 to_low = (low - origin) * inverse;
    const glm::vec3 to_high = (high - origin) * inverse;
    const float enters = std::max(0.0F, LargestOf(glm::min(to_low, to_high)));
    const float leaves = -LargestOf(-glm::max(to_low, to_high));
    return enters <= leaves ? enters : INFINITY;
  };
  return Search(0, length, distance_to, [&](uint32_t triangle) {
    const auto [weights, distance] = CrossPlane(mesh_, triangle, origin, direction);
    return IsInTriangle(weights) && distance > 0 && distance < length && counts({triangle, weights});
  });
}

}  // namespace kiln::lods
