#include "jobs/lods/collapser.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <meshoptimizer.h>

#include <algorithm>

namespace kiln::lods {
namespace {

// Normals with at least this cosine between them are taken to be the same.
constexpr float kSameNormal = 0.999F;

// Returns each vertex without what may differ within a joined one. Positions are rounded, to close the cracks
// that an exporter's arithmetic has left.
std::vector<Vertex> JoiningKeys(const TriangleMesh& mesh) {
  const Box bounds = mesh.Bounds();
  const double cell = 1e-6 * glm::length(bounds.size());
  std::vector<Vertex> keys = mesh.vertices;
  for (Vertex& key : keys) {
    key.position = glm::round((glm::dvec3(key.position) - bounds.low) / cell) * cell;
    key.normal = glm::vec3(0);
    key.tangent = {0, 0, 0, key.tangent.w};
  }
  return keys;
}

}  // namespace

EdgeCollapser::EdgeCollapser(const TriangleMesh& mesh)
    : mesh_(mesh), joined_of_(mesh.vertices.size()), is_flat_(mesh.vertices.size(), true) {
  const std::vector<Vertex> keys = JoiningKeys(mesh);
  positions_.resize(meshopt_generateVertexRemap(joined_of_.data(), nullptr, keys.size(), keys.data(),
                                                keys.size(), sizeof(Vertex)));
  vertices_of_.resize(positions_.size());
  for (uint32_t vertex = 0; vertex < keys.size(); ++vertex) {
    positions_[joined_of_[vertex]] = keys[vertex].position;
    vertices_of_[joined_of_[vertex]].push_back(vertex);
  }
  for (size_t i = 0; i < mesh.indices.size(); ++i) {
    const glm::vec3 facing = glm::normalize(mesh.AreaNormal(i / 3));
    if (glm::dot(mesh.vertices[mesh.indices[i]].normal, facing) < kSameNormal)
      is_flat_[mesh.indices[i]] = false;
  }
}

TriangleMesh EdgeCollapser::Collapse(float error, const Limits& limits) const {
  std::vector<glm::vec3> positions = positions_;
  for (size_t vertex = 0; vertex < joined_of_.size(); ++vertex) {
    // Version 0.18 takes no list of locked vertices, but it locks any position that three vertices share.
    if (limits.is_locked[vertex]) positions.insert(positions.end(), 2, positions_[joined_of_[vertex]]);
  }
  std::vector<uint32_t> indices;
  for (const uint32_t vertex : mesh_.indices) {
    if (!limits.is_removed[mesh_.vertices[vertex].shell]) indices.push_back(joined_of_[vertex]);
  }
  const float scale = meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(glm::vec3));
  indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &positions[0].x,
                                  positions.size(), sizeof(glm::vec3), /*target_index_count=*/0,
                                  error / scale,
                                  /*options=*/0, /*result_error=*/nullptr));
  std::vector<Vertex> corners;
  for (size_t first = 0; first < indices.size(); first += 3) AppendTriangle(&indices[first], corners);
  return mesh_.WithTriangles(corners);
}

void EdgeCollapser::AppendTriangle(const uint32_t* joined, std::vector<Vertex>& corners) const {
  const auto position = [&](int corner) { return mesh_.vertices[vertices_of_[joined[corner]][0]].position; };
  const glm::vec3 cross = glm::cross(position(1) - position(0), position(2) - position(0));
  if (glm::length(cross) == 0) return;
  const glm::vec3 facing = glm::normalize(cross);
  const auto agreement = [&](uint32_t vertex) { return glm::dot(mesh_.vertices[vertex].normal, facing); };
  for (int corner = 0; corner < 3; ++corner) {
    const uint32_t best = std::ranges::max(vertices_of_[joined[corner]], {}, agreement);
    corners.push_back(mesh_.vertices[best]);
    corners.back().position = position(corner);
    if (is_flat_[best] && agreement(best) < kSameNormal) corners.back().normal = facing;
  }
}

}  // namespace kiln::lods
