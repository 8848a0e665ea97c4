// The pictures and the model that a layer shows.
#pragma once

#include <glm/vec2.hpp>

#include <memory>
#include <vector>

#include "render/geometry/surface.h"

namespace kiln {

struct LayerArt {
  // The frames of a flipbook, which are all of one size. A still picture has one.
  std::vector<std::shared_ptr<const Image>> frames;
  // For an animated picture, the time at which each frame ends, in seconds.
  std::vector<float> frame_ends;
  bool has_alpha = false;
  // Its axes are forward, right and up, and its longest side is 1.
  std::shared_ptr<const Surface> model;
  std::shared_ptr<const Image> mask;
};

}  // namespace kiln
