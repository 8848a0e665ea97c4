#pragma once

#include <glm/vec4.hpp>

#include <string>
#include <vector>

#include "image/image.h"

namespace kiln {

// Text for the bottom left corner of a part of an opaque picture.
struct Caption {
  std::string text;
  Rect area;
};

// One picture of a recording, as it was drawn.
struct Frame {
  // Linear light with no upper bound, premultiplied by alpha. A glow has light but no alpha.
  Grid<glm::vec4> texels;
  // If set, the texels are instead values from 0 to 1, such as normals, which no curve may alter.
  bool is_data = false;
  std::vector<Caption> captions;
  // If not empty, it was developed earlier, and this stands for all the rest.
  Image developed;
};

// The frame for display: 8-bit sRGB with straight alpha. Light up to 1 is kept exactly, and more pales
// towards white but keeps its hue. A glow gets the least alpha that makes it right over mid grey.
Image Develop(const Frame& frame);

// The frame that develops into this picture.
Frame FrameOf(const Image& picture);

}  // namespace kiln
