#include "jobs/lods/mesh.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

#include "image/color.h"
#include "render/geometry/sampling.h"
#include "render/geometry/shells.h"

namespace kiln::lods {
namespace {

// Returns a unit tangent. A triangle whose texture coordinates have no area gives none, so any will do there.
glm::vec4 UnitTangent(const glm::vec4& tangent, const glm::vec3& normal) {
  const glm::vec3 any =
      glm::cross(normal, std::abs(normal.x) < 0.5F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0));
  const glm::vec3 direction = glm::length(glm::vec3(tangent)) > 0.5F ? tangent : any;
  return {glm::normalize(direction), tangent.w < 0 ? -1 : 1};
}

Vertex VertexOf(const Part& part, uint32_t index, uint32_t shell) {
  // Adding zero gives -0 the same bits as 0.
  Vertex vertex{.position = part.positions[index] + 0.0F,
                .normal = part.normals[index] + 0.0F,
                .material = static_cast<uint32_t>(part.material),
                .shell = shell};
  if (!part.tangents.empty()) vertex.tangent = UnitTangent(part.tangents[index], vertex.normal);
  if (!part.colors.empty()) vertex.color = glm::clamp(part.colors[index], 0.0F, 1.0F);
  for (const std::vector<glm::vec2>& uvs : part.uvs) {
    if (!uvs.empty()) vertex.uv = uvs[index] + 0.0F;
  }
  return vertex;
}

// Orders triangles and vertices for the GPU's caches, and leaves out the vertices that are not used.
Part PartOf(const std::vector<Vertex>& all, std::vector<uint32_t> indices, const Material& material) {
  meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), all.size());
  std::vector<Vertex> used(std::min(all.size(), indices.size()));
  used.resize(meshopt_optimizeVertexFetch(used.data(), indices.data(), indices.size(), all.data(), all.size(),
                                          sizeof(Vertex)));
  const bool has_colors = std::ranges::any_of(used, [](const Vertex& v) { return v.color != glm::vec4(1); });
  Part part{.indices = std::move(indices)};
  for (const Vertex& vertex : used) {
    part.positions.push_back(vertex.position);
    part.normals.push_back(vertex.normal);
    if (material.maps[kNormalMap].image) part.tangents.push_back(vertex.tangent);
    if (has_colors) part.colors.push_back(vertex.color);
    for (int slot = 0; slot < kMapCount; ++slot) {
      if (material.maps[slot].image) part.uvs[slot].push_back(vertex.uv);
    }
  }
  return part;
}

}  // namespace

TriangleMesh TriangleMesh::Of(const Surface& surface) {
  const Shells shells = FindShells(surface);
  std::vector<Vertex> corners;
  for (size_t i = 0; i < surface.parts.size(); ++i) {
    const Part& part = surface.parts[i];
    for (size_t first = 0; first < part.indices.size(); first += 3) {
      const auto position = [&](int corner) { return part.positions[part.indices[first + corner]]; };
      if (glm::length(glm::cross(position(1) - position(0), position(2) - position(0))) == 0) continue;
      for (size_t corner = first; corner < first + 3; ++corner)
        corners.push_back(VertexOf(part, part.indices[corner], shells.of_vertex[i][part.indices[corner]]));
    }
  }
  const TriangleMesh empty{.materials = std::make_shared<std::vector<Material>>(surface.materials)};
  return empty.WithTriangles(corners);
}

Surface TriangleMesh::ToSurface() const {
  std::vector<std::vector<uint32_t>> by_material(materials->size());
  for (const uint32_t index : indices) by_material[vertices[index].material].push_back(index);
  Surface surface{.materials = *materials};
  for (size_t i = 0; i < by_material.size(); ++i) {
    if (by_material[i].empty()) continue;
    surface.parts.push_back(PartOf(vertices, std::move(by_material[i]), surface.materials[i]));
    surface.parts.back().material = static_cast<int>(i);
  }
  return surface;
}

TriangleMesh TriangleMesh::WithTriangles(const std::vector<Vertex>& corners) const {
  TriangleMesh mesh{.indices = std::vector<uint32_t>(corners.size()), .materials = materials};
  mesh.vertices.resize(meshopt_generateVertexRemap(mesh.indices.data(), nullptr, corners.size(),
                                                   corners.data(), corners.size(), sizeof(Vertex)));
  for (size_t i = 0; i < corners.size(); ++i) mesh.vertices[mesh.indices[i]] = corners[i];
  return mesh;
}

glm::vec3 TriangleMesh::AreaNormal(uint32_t triangle) const {
  const glm::vec3 first = Corner(triangle, 0).position;
  return glm::cross(Corner(triangle, 1).position - first, Corner(triangle, 2).position - first) / 2.0F;
}

Box TriangleMesh::Bounds() const {
  Box box;
  for (const Vertex& vertex : vertices) box.Include(vertex.position);
  return box;
}

glm::vec4 TriangleMesh::ColorAt(const SurfacePoint& point) const {
  const Material& material = MaterialOf(point.triangle);
  const glm::vec4 tint = material.base_color * At(point, &Vertex::color);
  const TextureMap& map = material.maps[kBaseMap];
  if (!map.image) return tint;
  const Rgba texel = NearestTexel(map, At(point, &Vertex::uv));
  return tint * glm::vec4(DecodeSrgb(texel), ShareOf(texel.a));
}

bool TriangleMesh::IsCutAway(const SurfacePoint& point) const {
  const std::optional<float> cutoff = MaterialOf(point.triangle).alpha_cutoff;
  return cutoff && ColorAt(point).a < *cutoff;
}

// Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", folded from a square into a triangle.
SurfacePoint SpreadPoint(uint32_t triangle, uint32_t index) {
  constexpr glm::dvec2 kStep(0.7548776662466927, 0.5698402909980532);
  glm::vec2 place = glm::fract(1.0 / 3 + kStep * static_cast<double>(index));
  if (place.x + place.y > 1) place = 1.0F - place;
  return {triangle, {1 - place.x - place.y, place}};
}

}  // namespace kiln::lods
