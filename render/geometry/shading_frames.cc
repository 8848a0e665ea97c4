#include "render/geometry/shading_frames.h"

#include <absl/container/flat_hash_map.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

// Normalises `v`, or returns zero if it has no usable direction.
glm::vec3 Direction(const glm::dvec3& v) {
  const double length = glm::length(v);
  return length > 0 && std::isfinite(length) ? glm::vec3(v / length) : glm::vec3(0);
}

glm::vec3 FaceNormal(const Part& part, size_t first) {
  const glm::dvec3 a = part.positions[part.indices[first]];
  const glm::dvec3 b = part.positions[part.indices[first + 1]];
  const glm::dvec3 c = part.positions[part.indices[first + 2]];
  return Direction(glm::cross(b - a, c - a));
}

// Gives each triangle vertices of its own.
void Unweld(Part& part) {
  part.positions = Gather(part.positions, part.indices);
  part.normals = Gather(part.normals, part.indices);
  part.tangents = Gather(part.tangents, part.indices);
  part.colors = Gather(part.colors, part.indices);
  part.owners = Gather(part.owners, part.indices);
  for (std::vector<glm::vec2>& uvs : part.uvs) uvs = Gather(uvs, part.indices);
  std::iota(part.indices.begin(), part.indices.end(), 0);
}

void FillFlatNormals(Part& part) {
  for (size_t i = 0; i < part.normals.size(); ++i) {
    if (part.normals[i] == glm::vec3(0)) part.normals[i] = FaceNormal(part, i - i % 3);
  }
}

// Gives each corner of an unwelded triangle the triangle's own tangent. Lengyel, "Computing Tangent Space
// Basis Vectors for an Arbitrary Mesh".
void DeriveFlatTangents(Part& part) {
  const std::vector<glm::vec2>& uvs = part.uvs[kNormalMap];
  part.tangents.resize(part.positions.size());
  for (size_t first = 0; first < part.positions.size(); first += 3) {
    const glm::dvec3 edge1 = part.positions[first + 1] - part.positions[first];
    const glm::dvec3 edge2 = part.positions[first + 2] - part.positions[first];
    const glm::dvec2 step1 = uvs[first + 1] - uvs[first];
    const glm::dvec2 step2 = uvs[first + 2] - uvs[first];
    const double mirror = step1.x * step2.y < step2.x * step1.y ? -1 : 1;
    const glm::vec3 right = Direction((edge1 * step2.y - edge2 * step1.y) * mirror);
    // A normal map's green points up the picture, and v runs down it.
    const glm::vec3 up = Direction((edge1 * step2.x - edge2 * step1.x) * mirror);
    for (size_t i = first; i < first + 3; ++i) {
      part.tangents[i] = {right, glm::dot(glm::cross(part.normals[i], right), up) < 0 ? -1 : 1};
    }
  }
}

// Returns the angle of an unwelded triangle at one of its corners.
float CornerAngle(const Part& part, size_t corner) {
  const auto edge = [&](size_t step) {
    return Direction(part.positions[corner - corner % 3 + (corner + step) % 3] - part.positions[corner]);
  };
  return std::acos(std::clamp(glm::dot(edge(1), edge(2)), -1.0F, 1.0F));
}

// Corners share a tangent if they have the same position, normal, texture coordinates and handedness, so
// seams and mirrored islands stay apart. Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", as glTF
// asks.
void SmoothTangents(Part& part) {
  using Key = std::array<uint32_t, 9>;
  absl::flat_hash_map<Key, uint32_t> numbers;
  std::vector<uint32_t> vertex_of(part.positions.size());
  std::vector<glm::vec3> sums(part.positions.size(), glm::vec3(0));
  for (size_t i = 0; i < part.positions.size(); ++i) {
    // Adding zero gives -0 the same bits as 0.
    const glm::vec3 position = part.positions[i] + 0.0F;
    const glm::vec3 normal = part.normals[i] + 0.0F;
    const glm::vec3 mapping(part.uvs[kNormalMap][i] + 0.0F, part.tangents[i].w);
    const auto key = std::bit_cast<Key>(std::array{position, normal, mapping});
    vertex_of[i] = numbers.try_emplace(key, numbers.size()).first->second;
    const glm::vec3 tangent(part.tangents[i]);
    sums[vertex_of[i]] += Direction(tangent - normal * glm::dot(normal, tangent)) * CornerAngle(part, i);
  }
  for (size_t i = 0; i < part.positions.size(); ++i) {
    const glm::vec3 mean = Direction(sums[vertex_of[i]]);
    if (mean != glm::vec3(0)) part.tangents[i] = {mean, part.tangents[i].w};
  }
}

// Where back faces are culled, the winding decides what is seen, so it is the normals that give way.
void TurnNormalsToWinding(Part& part) {
  std::vector<glm::vec3> faces(part.positions.size(), glm::vec3(0));
  for (size_t i = 0; i < part.indices.size(); ++i) faces[part.indices[i]] += FaceNormal(part, i - i % 3);
  for (size_t i = 0; i < faces.size(); ++i) {
    if (glm::dot(part.normals[i], faces[i]) < 0) part.normals[i] *= -1.0F;
  }
}

void TurnOverMiswoundTriangles(Part& part) {
  for (size_t first = 0; first < part.indices.size(); first += 3) {
    glm::vec3 sum(0);
    for (size_t i = first; i < first + 3; ++i) sum += part.normals[part.indices[i]];
    // Only clear cases are turned, since foliage bends its normals far from its faces on purpose.
    if (glm::dot(sum / 3.0F, FaceNormal(part, first)) < -0.5F) {
      std::swap(part.indices[first + 1], part.indices[first + 2]);
    }
  }
}

}  // namespace

void CompleteShadingFrames(Part& part, const Material& material) {
  const bool needs_tangents = material.maps[kNormalMap].image != nullptr;
  part.normals.resize(part.positions.size(), glm::vec3(0));
  for (glm::vec3& normal : part.normals) normal = Direction(normal);
  const bool lacks_normals = std::ranges::count(part.normals, glm::vec3(0)) > 0;
  if (lacks_normals || !needs_tangents) part.tangents.clear();
  for (glm::vec4& tangent : part.tangents) tangent = {Direction(tangent), tangent.w};
  const bool lacks_tangents = needs_tangents && part.tangents.empty();

  if (lacks_normals || lacks_tangents) Unweld(part);
  if (lacks_normals) FillFlatNormals(part);
  if (material.culls_back_faces) TurnNormalsToWinding(part);
  if (lacks_tangents) {
    DeriveFlatTangents(part);
    SmoothTangents(part);
  }
  if (!material.culls_back_faces) TurnOverMiswoundTriangles(part);
}

}  // namespace kiln
