#pragma once

#include <span>

#include "render/gl/objects.h"
#include "render/painted/shadows.h"

namespace kiln::painted {

// A map of the shadow that moving things add to the still ones, which are baked into the ground.
class MovingShadows {
 public:
  explicit MovingShadows(Gray8Image still);

  // Replaces the last frame's shadows with these.
  void Set(std::span<const ShadowPatch> patches);

  // Returns whether any moving shadow lies between these shares of the terrain's width.
  bool Overlap(double left, double right) const;
  const Gray8Image& still() const { return still_; }
  const gl::Texture& texture() const { return texture_; }

 private:
  Gray8Image LevelsIn(const Rect& area, std::span<const ShadowPatch> patches) const;

  Gray8Image still_;
  gl::Texture texture_;
  // The parts of the texture that may not be 0.
  std::vector<Rect> areas_;
};

}  // namespace kiln::painted
