#pragma once

#include "image/image.h"

namespace kiln {

enum class Edges { kClamp, kWrap };

// Stretches a picture from edge to edge, mixing values as they are stored. Growing is bilinear, and shrinking
// widens the filter so that no texel is skipped.
Image Resampled(Image picture, int width, int height, Edges edges);

// Returns the texel at (x, y) of the picture as if it were stretched to that size, with no mixing.
inline Rgba NearestTexel(const Image& picture, int x, int y, int width, int height) {
  return picture.at(x * picture.width / width, y * picture.height / height);
}

}  // namespace kiln
