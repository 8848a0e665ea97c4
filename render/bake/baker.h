#pragma once

#include "base/progress.h"
#include "render/bake/framing.h"
#include "render/bake/sprite.h"
#include "render/gl/device.h"

namespace kiln {

namespace pixel {
class Steadier;
}

// The greatest height, depth and emission. A sprite stores each texel's as a share of these.
struct SpriteRanges {
  // Widens the ranges to hold the surface.
  void Include(const Surface& surface, const BakeOptions& options);

  double height = 0;
  double depth = 0;
  float emission = 0;
};

// Bakes a finite surface, which `ranges` hold, into frames that are not yet trimmed. Returns OutOfRange if
// the sprite would be too large. Any other error comes from the device or `on_progress`. A step of a clip in
// the pixel style comes with the `steadier` that has just taken it.
absl::StatusOr<Sprite> BakeWithin(gl::Device& device, const Surface& surface, const BakeOptions& options,
                                  const SpriteRanges& ranges, const ProgressCallback& on_progress,
                                  const pixel::Steadier* steadier = nullptr);

// Returns the smallest frame around the texels, shadow and anchor, or a ground tile's cell, if any is
// covered.
std::optional<Rect> TightWindow(const Sprite& sprite);

}  // namespace kiln
