// Compresses pictures into the blocks of 4x4 texels that graphics cards read. The bytes are the same on any
// processor.
#pragma once

#include <string>

#include "image/image.h"

namespace kiln {

inline constexpr int kBlockSide = 4;
inline constexpr int kBlockBytes = 16;

// Returns the blocks in rows from the top. A block that overhangs the picture repeats its edge. The rows are
// encoded in parallel.
std::string EncodeBc7(const Image& picture);
// Like EncodeBc7, but keeps only red and green.
std::string EncodeBc5(const Image& picture);

}  // namespace kiln
