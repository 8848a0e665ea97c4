#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "render/geometry/box.h"
#include "render/geometry/material.h"

namespace kiln {

// What a vertex belongs to. The numbers are floats so that a shader can take them.
struct Owner {
  bool operator==(const Owner&) const = default;
  size_t bone() const { return static_cast<size_t>(bone_number); }

  // The node that has its mesh, and the bone that moves it most, as FindBones numbers them.
  float mesh_node = 0;
  float bone_number = 0;
};

// Triangles of one material, ready to draw. There is a normal for each position, a tangent if the material
// has a normal map, and final texture coordinates for each map that it has. Colours are optional.
struct Part {
  // Adds the triangles of another part of the same material.
  void Append(const Part& other);

  int material = 0;
  std::vector<uint32_t> indices;
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> tangents;
  std::vector<glm::vec4> colors;
  std::array<std::vector<glm::vec2>, kMapCount> uvs;
  // There are none unless Flatten was asked for them.
  std::vector<Owner> owners;
};

// A model in one pose, flattened into its own space.
struct Surface {
  size_t TriangleCount() const;
  Box Bounds(const glm::dmat4& transform = glm::dmat4(1)) const;
  bool IsFinite() const;

  std::vector<Part> parts;
  std::vector<Material> materials;
  // The model's node that reaches lowest, to name in a warning.
  int lowest_node = 0;
};

// Returns the listed elements of `values` in that order, or none if `values` is empty.
template <typename T>
std::vector<T> Gather(const std::vector<T>& values, const std::vector<uint32_t>& indices) {
  std::vector<T> gathered;
  if (values.empty()) return gathered;
  gathered.reserve(indices.size());
  for (const uint32_t index : indices) gathered.push_back(values[index]);
  return gathered;
}

}  // namespace kiln
