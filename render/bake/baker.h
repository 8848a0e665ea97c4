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
  // Where the ray last leaves the model.
  kOpposite,
  // Where it leaves the first solid that it enters.
  kPeel,
};

struct BakeOptions {
  Projection projection;
  // Applied to the surface, in its own axes: a uniform scale and a move.
  glm::dmat4 placement{1};
  int frames = 1;
  // Subsamples along each side of a texel, 1 to 16.
  int supersample = 4;
  BackMode back_mode = BackMode::kOpposite;
  // Cuts the sprite to the diamond of its cell.
  bool ground = false;
};

// The placement that makes the longest side of `bounds` `units` long, centres its footprint on the origin and
// stands it on the ground.
glm::dmat4 FitPlacement(const Box& bounds, double units);

// What a sprite's heights and emission are shares of.
struct SpriteRanges {
  // Widens them to hold the surface.
  void Include(const Surface& surface, const BakeOptions& options);

  double height = 0;
  float emission = 0;
};

// Bakes a finite surface, which `ranges` hold, into frames that are not yet trimmed. OutOfRange if the sprite
// would pass the limits above. Other errors are the device's.
absl::StatusOr<Sprite> BakeWithin(gl::Device& device, const Surface& surface, const BakeOptions& options,
                                  const SpriteRanges& ranges, const ProgressCallback& on_progress);

// The smallest frame that holds the sprite's texels and its anchor, or for ground, its cell. Nothing if the
// sprite is empty.
std::optional<Rect> TightWindow(const Sprite& sprite);

}  // namespace kiln
