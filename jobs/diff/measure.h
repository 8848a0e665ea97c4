// Measures how far apart two pictures of one size are, on a scale where white is 255.
#pragma once

#include <glm/vec2.hpp>

#include "jobs/diff/frame_reader.h"

namespace kiln::diff {

struct Errors {
  double worst = 0;
  double mean = 0;
  glm::ivec2 worst_at{0};
  int64_t pixels_off = 0;
};

// Says whether colour counts at a pixel that is clear in both pictures.
enum class ClearColor { kIgnored, kCompared };

// Returns whether the colour under the clear pixels is data, as in a splat map, and not a sprite's bleed.
bool HasHiddenData(const Picture& a, const Picture& b);

// Compares the pictures pixel by pixel. A pixel's error is that of its worst channel.
Errors Measure(const Picture& a, const Picture& b, ClearColor clear);

// Draws the errors over a dimmed copy of `a`, from violet for the least to yellow for `worst`.
Image HeatMap(const Picture& a, const Picture& b, ClearColor clear, double worst);

// Converts a picture to 8 bits. Set `is_linear` for an EXR, which needs the sRGB curve applied.
Image ForDisplay(const Picture& picture, bool is_linear);

}  // namespace kiln::diff
