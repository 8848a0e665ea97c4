#include "formats/model/polygons.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include "render/geometry/triangulation.h"

namespace kiln {
namespace {

void GatherOutline(const PolygonMesh& mesh, const Face& face, std::vector<glm::vec3>& outline) {
  outline.clear();
  for (const uint32_t point : std::span(mesh.corners).subspan(face.first_corner, face.corner_count)) {
    outline.push_back(mesh.points[point]);
  }
}

// Finds the vertex for each corner among the earlier ones on the same point.
class Welder {
 public:
  explicit Welder(const PolygonMesh& mesh) : mesh_(mesh), latest_(mesh.points.size(), kNoVertex) {}

  uint32_t VertexFor(uint32_t corner, Submesh& submesh) {
    // The tip of a cone may have thousands of unlike corners.
    constexpr int kMostTries = 12;
    uint32_t& latest = latest_[mesh_.corners[corner]];
    uint32_t at = latest;
    for (int tries = 0; at != kNoVertex && tries < kMostTries; ++tries, at = vertices_[at].earlier) {
      const Vertex& vertex = vertices_[at];
      if (vertex.material == submesh.material && AreAlike(submesh.corners[vertex.index], corner))
        return vertex.index;
    }
    vertices_.push_back({submesh.material, static_cast<uint32_t>(submesh.corners.size()), latest});
    latest = vertices_.size() - 1;
    submesh.corners.push_back(corner);
    return vertices_.back().index;
  }

 private:
  static constexpr uint32_t kNoVertex = UINT32_MAX;

  struct Vertex {
    int material;
    // The vertex's index within its submesh.
    uint32_t index;
    // The vertex before it on the same point.
    uint32_t earlier;
  };

  bool AreAlike(uint32_t a, uint32_t b) const {
    const auto same = [&](const auto& values) { return values.empty() || values[a] == values[b]; };
    return same(mesh_.normals) && same(mesh_.colors) &&
           std::ranges::all_of(mesh_.uv_sets, [&](const UvSet& set) { return same(set.uvs); });
  }

  const PolygonMesh& mesh_;
  std::vector<Vertex> vertices_;
  // The latest vertex on each point.
  std::vector<uint32_t> latest_;
};

}  // namespace

void SmoothNormals(PolygonMesh& mesh) {
  const bool complete = !mesh.normals.empty() && std::ranges::count(mesh.normals, glm::vec3(0)) == 0;
  if (complete || std::ranges::all_of(mesh.faces, [](const Face& face) { return face.smoothing_group == 0; }))
    return;
  mesh.normals.resize(mesh.corners.size(), glm::vec3(0));
  std::unordered_map<uint64_t, glm::dvec3> sums;
  const auto sum_at = [&](const Face& face, uint32_t corner) -> glm::dvec3& {
    return sums.try_emplace(uint64_t{face.smoothing_group} << 32 | mesh.corners[corner], 0.0).first->second;
  };
  std::vector<glm::vec3> outline;
  for (const Face& face : mesh.faces) {
    GatherOutline(mesh, face, outline);
    const glm::dvec3 normal = PolygonNormal(outline);
    for (uint32_t i = 0; i < face.corner_count; ++i) sum_at(face, face.first_corner + i) += normal;
  }
  for (const Face& face : mesh.faces) {
    for (uint32_t corner = face.first_corner; corner < face.first_corner + face.corner_count; ++corner) {
      if (face.smoothing_group == 0 || mesh.normals[corner] != glm::vec3(0)) continue;
      if (const glm::dvec3& sum = sum_at(face, corner); sum != glm::dvec3(0))
        mesh.normals[corner] = glm::normalize(sum);
    }
  }
}

std::vector<Submesh> SplitByMaterial(const PolygonMesh& mesh) {
  std::map<int, Submesh> by_material;
  Welder welder(mesh);
  std::vector<glm::vec3> outline;
  std::vector<uint32_t> triangles;
  for (const Face& face : mesh.faces) {
    Submesh& submesh = by_material[face.material];
    submesh.material = face.material;
    GatherOutline(mesh, face, outline);
    triangles.clear();
    Triangulate(outline, triangles);
    for (const uint32_t corner : triangles)
      submesh.indices.push_back(welder.VertexFor(face.first_corner + corner, submesh));
  }
  std::vector<Submesh> submeshes;
  submeshes.reserve(by_material.size());
  for (auto& [material, submesh] : by_material) submeshes.push_back(std::move(submesh));
  return submeshes;
}

}  // namespace kiln
