// How far apart two pictures of one size are, in levels of which white has 255.
#pragma once

#include <glm/vec2.hpp>

#include "jobs/diff/reel.h"

namespace kiln::diff {

struct Errors {
  double worst = 0;
  double mean = 0;
  glm::ivec2 worst_at{0};
  int64_t pixels_off = 0;
};

// What to make of the colour of a pixel that is clear in both pictures.
enum class ClearColor { kIgnored, kCompared };

// Whether the colour under their clear pixels is data, as in a splat map, and not a sprite's bleed.
bool HideData(const Picture& a, const Picture& b);

// A pixel's error is that of its worst channel.
Errors Measure(const Picture& a, const Picture& b, ClearColor clear);

// `a`, dimmed, under colours that run from violet for the least error to yellow for `worst`.
Image HeatMap(const Picture& a, const Picture& b, ClearColor clear, double worst);

// In 8 bits. `is_light` is for an EXR, which has no curve.
Image ForDisplay(const Picture& picture, bool is_light);

}  // namespace kiln::diff
