// Compresses pictures into the 4x4 blocks that graphics cards read. The bytes are the same on any processor.
#pragma once

#include <string>

#include "image/image.h"

namespace kiln {

inline constexpr int kBlockSide = 4;
inline constexpr int kBlockBytes = 16;

// Encodes rows of blocks in parallel, and returns them from the top. Overhanging blocks repeat the edge.
std::string EncodeBc7(const Image& picture);
// Like EncodeBc7, but keeps only red and green.
std::string EncodeBc5(const Image& picture);

}  // namespace kiln
