#pragma once

#include <glm/vec3.hpp>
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
  // If there are any, each texel is shown as the nearest of these colours.
  std::vector<Rgba> palette;
  // If this is not empty, it is the finished picture, and the other members are ignored.
  Image tone_mapped;
};

// Brings linear light into the range 0 to 1, by shaders/tone_map.glsl.
glm::vec3 ToneMap(const glm::vec3& light);

// Returns the frame for display, with its captions, as 8-bit sRGB with straight alpha. A glow gets the least
// alpha that makes it right over mid grey.
Image ToneMapFrame(const Frame& frame);

// Returns a frame for which ToneMapFrame gives this picture.
Frame FrameOf(const Image& picture);

}  // namespace kiln
