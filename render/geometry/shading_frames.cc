#include "render/geometry/shading_frames.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

// Zero if `v` has no usable direction.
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
  for (std::vector<glm::vec2>& uvs : part.uvs) uvs = Gather(uvs, part.indices);
  std::iota(part.indices.begin(), part.indices.end(), 0);
}

void FillFlatNormals(Part& part) {
  for (size_t i = 0; i < part.normals.size(); ++i) {
    if (part.normals[i] == glm::vec3(0)) part.normals[i] = FaceNormal(part, i - i % 3);
  }
}

// Lengyel, "Computing Tangent Space Basis Vectors for an Arbitrary Mesh", per triangle so that mirrored
// islands never share a tangent.
void DeriveTangents(Part& part) {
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

void TurnOverMiswoundTriangles(Part& part) {
  for (size_t first = 0; first < part.indices.size(); first += 3) {
    glm::vec3 sum(0);
    for (size_t i = first; i < first + 3; ++i) sum += part.normals[part.indices[i]];
    // Only clear cases: foliage bends its normals far from its faces on purpose.
    if (glm::dot(sum / 3.0F, FaceNormal(part, first)) < -0.5F) {
      std::swap(part.indices[first + 1], part.indices[first + 2]);
    }
  }
}

}  // namespace

void CompleteShadingFrames(Part& part, bool needs_tangents) {
  part.normals.resize(part.positions.size(), glm::vec3(0));
  for (glm::vec3& normal : part.normals) normal = Direction(normal);
  const bool lacks_normals =
      std::find(part.normals.begin(), part.normals.end(), glm::vec3(0)) != part.normals.end();
  if (lacks_normals || !needs_tangents) part.tangents.clear();
  for (glm::vec4& tangent : part.tangents) tangent = {Direction(tangent), tangent.w};
  const bool lacks_tangents = needs_tangents && part.tangents.empty();

  if (lacks_normals || lacks_tangents) Unweld(part);
  if (lacks_normals) FillFlatNormals(part);
  if (lacks_tangents) DeriveTangents(part);
  TurnOverMiswoundTriangles(part);
}

}  // namespace kiln
