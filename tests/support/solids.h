// Models built in code. Positions are in glTF's axes: x east, y up, z south.
#pragma once

#include <glm/glm.hpp>

#include <cmath>
#include <numbers>
#include <vector>

#include "render/geometry/model.h"

namespace kiln {

// The face that `right` x `up` points out of, with the whole texture upright on it.
inline Primitive Quad(glm::vec3 corner, glm::vec3 right, glm::vec3 up, int material = 0) {
  return {.material = material,
          .indices = {0, 1, 2, 0, 2, 3},
          .positions = {corner, corner + right, corner + right + up, corner + up},
          .uv_sets = {{0, {{0, 1}, {1, 1}, {1, 0}, {0, 0}}}}};
}

// A square on the ground, about the origin, with the top of its texture to the north.
inline Primitive Floor(float side) { return Quad({-side / 2, 0, side / 2}, {side, 0, 0}, {0, 0, -side}); }

inline std::vector<Primitive> Cuboid(glm::vec3 low, glm::vec3 high, int material = 0) {
  const glm::mat3 edges(glm::vec3(high.x - low.x, 0, 0), glm::vec3(0, high.y - low.y, 0),
                        glm::vec3(0, 0, high.z - low.z));
  std::vector<Primitive> faces;
  for (int axis = 0; axis < 3; ++axis) {
    faces.push_back(Quad(low + edges[axis], edges[(axis + 1) % 3], edges[(axis + 2) % 3], material));
    faces.push_back(Quad(low, edges[(axis + 2) % 3], edges[(axis + 1) % 3], material));
  }
  return faces;
}

inline Primitive Sphere(glm::vec3 centre, float radius, uint32_t rings = 96) {
  const uint32_t row = 2 * rings + 1;
  Primitive sphere;
  for (uint32_t i = 0; i < (rings + 1) * row; ++i) {
    const uint32_t ring = i / row;
    const double down = std::numbers::pi * ring / rings;
    const double round = std::numbers::pi * (i % row) / rings;
    sphere.normals.emplace_back(std::sin(down) * std::sin(round), std::cos(down),
                                std::sin(down) * std::cos(round));
    sphere.positions.push_back(centre + radius * sphere.normals.back());
    if (ring == rings || i % row == row - 1) continue;
    sphere.indices.insert(sphere.indices.end(), {i, i + row, i + row + 1, i, i + row + 1, i + 1});
  }
  return sphere;
}

inline Model ModelOf(std::vector<Primitive> primitives, std::vector<Material> materials = {{}}) {
  return {.nodes = {{.mesh = 0}},
          .order = {0},
          .meshes = {{std::move(primitives)}},
          .materials = std::move(materials)};
}

}  // namespace kiln
