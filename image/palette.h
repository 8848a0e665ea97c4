#pragma once

#include <vector>

#include "image/image.h"

namespace kiln {

inline constexpr uint8_t kClearIndex = 255;

struct IndexedImage {
  // It has at most 255 colours, which leaves kClearIndex free.
  std::vector<Rgba> palette;
  Gray8Image indices;
};

// Reduces a picture to a palette. Texels that are less than half opaque become kClearIndex. The others keep
// their exact colours if there are few enough. There is no dithering, which would crawl from frame to frame.
IndexedImage Quantize(const Image& picture);

}  // namespace kiln
