#pragma once

#include "render/gl/objects.h"
#include "render/painted/shadows.h"

namespace kiln::painted {

// A map of the shadow that moving things add to the still ones, which are baked into the ground.
class MovingShadows {
 public:
  explicit MovingShadows(Gray8Image still);

  // In place of the last frame's.
  void Set(std::span<const Shade> shades);

  // Whether any lies between these shares of the terrain's width.
  bool Reach(double left, double right) const;
  const Gray8Image& still() const { return still_; }
  const gl::Texture& texture() const { return texture_; }

 private:
  Gray8Image LevelsIn(const Rect& area, std::span<const Shade> shades) const;

  Gray8Image still_;
  gl::Texture texture_;
  // Where that is not 0.
  std::vector<Rect> areas_;
};

}  // namespace kiln::painted
