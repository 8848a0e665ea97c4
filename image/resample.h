#pragma once

#include "image/image.h"

namespace kiln {

enum class Edges { kClamp, kWrap };

// Stretches a picture from edge to edge, mixing values as they are stored. Growing is bilinear, and shrinking
// widens the filter so that no texel is skipped.
Image Resampled(Image picture, int width, int height, Edges edges);

}  // namespace kiln
