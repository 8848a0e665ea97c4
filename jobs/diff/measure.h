// Measures how far apart two pictures are, on a scale where white is 255.
#pragma once

#include <glm/vec2.hpp>

#include "jobs/diff/frame_reader.h"
#include "kiln/v1/diff.pb.h"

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

float ErrorOf(const glm::vec4& a, const glm::vec4& b, ClearColor clear);

// The error of each pixel, which is that of its worst channel.
using ErrorMap = Grid<float>;

// Compares the pictures from their top left corners. A pixel that only one has is wholly wrong.
ErrorMap ErrorsBetween(const Picture& a, const Picture& b, ClearColor clear);

Errors Summarize(const ErrorMap& map);
// Gives the same as a summary of ErrorsBetween, without making the map.
Errors Summarize(const Picture& a, const Picture& b, ClearColor clear);

bool IsTolerated(const Errors& errors, const v1::DiffTolerance& most);

// Draws the errors over a dimmed `backdrop`, which may be smaller, from violet for the least to yellow for
// `worst`.
Image HeatMap(const ErrorMap& errors, const Image& backdrop, float worst);

// Converts a picture to 8 bits. Set `is_linear` for an EXR, which needs the sRGB curve applied.
Image ForDisplay(Picture picture, bool is_linear);

}  // namespace kiln::diff
