#pragma once

#include "render/pixel/stages.h"

namespace kiln::pixel {

// Paints one frame of a sprite.
class Painter {
 public:
  // The frame's subsamples will all lie within `area`, in screen texels. The other two must outlive it.
  Painter(const Paints& paints, const Rect& area, Sprite& sprite)
      : paints_(paints), sprite_(sprite), window_(area.Grown(kCanvasMargin)), canvas_(window_.size()) {}

  // Takes one window of the frame.
  void Add(const Subsamples& subsamples, const Camera& camera, const TintFinder& tints);
  // Paints the frame, and puts it in the sprite.
  void Finish(int frame, const Lighting& lighting, std::span<const Snap> snaps);

 private:
  SpriteTexel TexelOf(const Cell& cell) const;
  Rgba TintOf(const Cell& cell) const;

  const Paints& paints_;
  Sprite& sprite_;
  // The part of the screen that the canvas covers.
  Rect window_;
  Canvas canvas_;
  int factor_ = 1;
};

}  // namespace kiln::pixel
