// How a model is placed, viewed and framed for a bake. Nothing here draws.
#pragma once

#include <glm/mat4x4.hpp>

#include <cstdint>
#include <functional>
#include <vector>

#include "base/status.h"
#include "render/bake/tints.h"
#include "render/core/projection.h"
#include "render/geometry/surface.h"

namespace kiln {

namespace pixel {
struct Paints;
}

inline constexpr int kMaxFacings = 64;
inline constexpr int kMaxFrameSide = 8192;
// The pixel style needs much more memory for each texel of the frame at hand.
inline constexpr int kMaxPixelFrameSide = 2048;
inline constexpr int64_t kMaxSpriteTexels = int64_t{32} << 20;

enum class BackMode {
  // The back height is where the ray last leaves the model.
  kOpposite,
  // The back height is where the ray leaves the first solid that it enters.
  kPeel,
};

struct BakeOptions {
  // Returns the unit vector towards the light, in game space.
  glm::dvec3 ToLight() const;
  // Returns the placement that lays the model on the ground as its shadow, for one facing.
  glm::dmat4 ShadowPlacement(int frame) const;

  Projection projection;
  // A uniform scale and a move, which are applied to the surface in its own axes.
  glm::dmat4 placement{1};
  int frames = 1;
  // Subsamples along each side of a texel, 1 to 16.
  int supersample = 4;
  BackMode back_mode = BackMode::kOpposite;
  // Whether to cut the sprite to its cell.
  bool ground = false;
  // If set, the sprite is pixel art in these paints, and its surfaces must have their owners.
  const pixel::Paints* paints = nullptr;
  // The light's degrees to the right of the viewer, and above the line of sight.
  glm::dvec2 light{0};
  // Whether to draw the shadow that the light casts on the ground.
  bool shadow = false;
  // The texels by which what is drawn may lie beyond the surface, since a clip of pixel art is snapped.
  int drift = 0;
  // The rules that the materials' `tint_rules` refer to, and the tints that those refer to.
  std::vector<TintRule> tint_rules;
  std::vector<SpriteTint> tints;
};

// Returns the placement that makes the longest side of `bounds` `units` long and stands it on the origin.
glm::dmat4 FitPlacement(const Box& bounds, double units);

// Where a surface lies on the screen, before anything is drawn.
struct ScreenLayout {
  // The texels to draw in each facing, for the model and for its shadow.
  std::vector<Rect> facings;
  std::vector<Rect> shadows;
  // The frame holds all of those and the origin.
  Rect frame;
  // The surface's range along Projection::DepthAxis.
  double lowest = 0;
  double highest = 0;
};

// Returns OutOfRange if the sprite would pass the limits above.
absl::StatusOr<ScreenLayout> LayOut(const Surface& surface, const BakeOptions& options);

// Scales the placement so that `count` surfaces, in all their facings, fill a canvas but for `margin` texels
// on each side. Returns the canvas's rectangle on the screen.
Rect FitToCanvas(int count, const std::function<Surface(int)>& surface_of, glm::ivec2 size, int margin,
                 BakeOptions& options);

}  // namespace kiln
