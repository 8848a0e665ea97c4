#pragma once

#include <vector>

#include "image/image.h"

namespace kiln {

inline constexpr uint8_t kClearIndex = 255;

struct IndexedImage {
  // At most 255, which leaves kClearIndex free.
  std::vector<Rgba> palette;
  Gray8Image indices;
};

// Texels whose alpha is under a half become kClearIndex. The others keep their colours exactly, if there are
// few enough. There is no dithering, which would crawl from frame to frame.
IndexedImage Quantize(const Image& picture);

}  // namespace kiln
