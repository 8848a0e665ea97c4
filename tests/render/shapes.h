// Ways to bake models that are built in code, and to read their sprites.
#pragma once

#include <glm/glm.hpp>

#include <cmath>
#include <numbers>
#include <vector>

#include "render/bake/sprite_set.h"
#include "render/geometry/pose.h"
#include "tests/support/solids.h"
#include "tests/support/status.h"

namespace kiln {

// Texels per unit of height.
inline constexpr double kPx = 32 / std::numbers::sqrt2;

// Shared by all tests, as a warm job process's is by its tasks.
inline gl::Device& TestDevice() {
  static gl::Device* device = Must(gl::Device::Open()).release();
  return *device;
}

// Returns what `draw` gives without compute shaders, and then with them.
template <typename Draw>
auto BothWays(const Draw& draw) {
  const bool before = TestDevice().uses_compute_shaders();
  TestDevice().set_uses_compute_shaders(false);
  auto plain = draw();
  TestDevice().set_uses_compute_shaders(true);
  auto computed = draw();
  TestDevice().set_uses_compute_shaders(before);
  return std::pair(std::move(plain), std::move(computed));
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
