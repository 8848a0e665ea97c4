#pragma once

#include <glm/mat4x4.hpp>

#include <cstdint>

#include "base/progress.h"
#include "render/bake/sprite.h"
#include "render/geometry/surface.h"
#include "render/gl/device.h"

namespace kiln {

inline constexpr int kMaxFrameSide = 8192;
inline constexpr int64_t kMaxSpriteTexels = int64_t{32} << 20;

struct BakeOptions {
  Projection projection;
  // Applied to the surface, in its own axes: a uniform scale and a move.
  glm::dmat4 placement{1};
  int frames = 1;
  // Subsamples along each side of a texel, 1 to 16.
  int supersample = 4;
};

// The placement that makes the longest side of `bounds` `units` long, centres its footprint on the origin and
// stands it on the ground.
glm::dmat4 FitPlacement(const Box& bounds, double units);

// Bakes a finite surface with at least one triangle. OutOfRange if the sprite would pass the limits above,
// and NotFound if the surface covers no texel. Other errors are the device's.
absl::StatusOr<Sprite> BakeSprite(gl::Device& device, const Surface& surface, const BakeOptions& options,
                                  const ProgressCallback& on_progress = {});

}  // namespace kiln
