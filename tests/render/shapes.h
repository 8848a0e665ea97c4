// Models built in code, and ways to read their sprites. Positions are in glTF's axes: x east, y up, z south.
#pragma once

#include <glm/glm.hpp>

#include <cmath>
#include <numbers>
#include <vector>

#include "render/bake/sprite_set.h"
#include "render/geometry/pose.h"
#include "tests/support/status.h"

namespace kiln {

// Texels per unit of height.
inline constexpr double kPx = 32 / std::numbers::sqrt2;

// Shared by all tests, as a warm job process's is by its tasks.
inline gl::Device& TestDevice() {
  static gl::Device* device = Must(gl::Device::Open()).release();
  return *device;
}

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

inline Primitive Sphere(glm::vec3 centre, float radius) {
  constexpr uint32_t kRings = 96;
  constexpr uint32_t kRow = 2 * kRings + 1;
  Primitive sphere;
  for (uint32_t i = 0; i < (kRings + 1) * kRow; ++i) {
    const uint32_t ring = i / kRow;
    const double down = std::numbers::pi * ring / kRings;
    const double round = std::numbers::pi * (i % kRow) / kRings;
    sphere.normals.emplace_back(std::sin(down) * std::sin(round), std::cos(down),
                                std::sin(down) * std::cos(round));
    sphere.positions.push_back(centre + radius * sphere.normals.back());
    if (ring == kRings || i % kRow == kRow - 1) continue;
    sphere.indices.insert(sphere.indices.end(), {i, i + kRow, i + kRow + 1, i, i + kRow + 1, i + 1});
  }
  return sphere;
}

inline Model ModelOf(std::vector<Primitive> primitives, std::vector<Material> materials = {{}}) {
  return {.nodes = {{.mesh = 0}},
          .order = {0},
          .meshes = {{std::move(primitives)}},
          .materials = std::move(materials)};
}

inline absl::StatusOr<Sprite> BakeSprite(gl::Device& device, const Surface& surface,
                                         const BakeOptions& options,
                                         const ProgressCallback& on_progress = {}) {
  KILN_ASSIGN_OR_RETURN(const auto set, BakeSet(
                                            device, 1, [&](int) { return surface; }, {options}, on_progress));
  return set.front().sprite;
}

inline Sprite Bake(const Model& model, const BakeOptions& options = {}) {
  return Must(BakeSprite(TestDevice(), PoseAtRest(model), options));
}

// The texel whose top left corner lies at (x, y) from the anchor. Uncovered if that is outside the frame.
inline SpriteTexel TexelAt(const Sprite& sprite, int x, int y, int frame = 0) {
  return sprite.FromAnchor(frame, {x, y});
}

inline int CoveredTexels(const Sprite& sprite) {
  int count = 0;
  for (const SpriteTexel& texel : sprite.texels.cells) count += texel.covered() ? 1 : 0;
  return count;
}

inline double DegreesFrom(const SpriteTexel& texel, glm::dvec3 direction) {
  const glm::dvec3 normal = glm::dvec3(texel.normal.r, texel.normal.g, texel.normal.b) / 127.5 - 1.0;
  return glm::degrees(std::acos(std::min(glm::dot(glm::normalize(normal), glm::normalize(direction)), 1.0)));
}

inline void PrintTo(const Rgba& color, std::ostream* out) {
  *out << '(' << +color.r << ", " << +color.g << ", " << +color.b << ", " << +color.a << ')';
}

}  // namespace kiln
