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

enum class BackMode {
  // The back height is where the ray last leaves the model.
  kOpposite,
  // The back height is where the ray leaves the first solid that it enters.
  kPeel,
};

struct BakeOptions {
  Projection projection;
  // A uniform scale and a move, which are applied to the surface in its own axes.
  glm::dmat4 placement{1};
  int frames = 1;
  // Subsamples along each side of a texel, 1 to 16.
  int supersample = 4;
  BackMode back_mode = BackMode::kOpposite;
  // Whether to cut the sprite to the diamond of its cell.
  bool ground = false;
};

// Returns the placement that makes the longest side of `bounds` `units` long and stands it on the origin.
glm::dmat4 FitPlacement(const Box& bounds, double units);

// The greatest height and emission. A sprite stores each texel's as a share of these.
struct SpriteRanges {
  // Widens the ranges to hold the surface.
  void Include(const Surface& surface, const BakeOptions& options);

  double height = 0;
  float emission = 0;
};

// Bakes a finite surface, which `ranges` hold, into frames that are not yet trimmed. Returns OutOfRange if
// the sprite would pass the limits above. Any other error comes from the device or `on_progress`.
absl::StatusOr<Sprite> BakeWithin(gl::Device& device, const Surface& surface, const BakeOptions& options,
                                  const SpriteRanges& ranges, const ProgressCallback& on_progress);

// Returns the smallest frame around the texels and the anchor, or a ground tile's cell, if any is covered.
std::optional<Rect> TightWindow(const Sprite& sprite);

}  // namespace kiln
