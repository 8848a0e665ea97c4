// Compression into the blocks of 4x4 texels that graphics cards read. The bytes are the same on any
// processor.
#pragma once

#include <string>

#include "image/image.h"

namespace kiln {

inline constexpr int kBlockSide = 4;
inline constexpr int kBlockBytes = 16;

// Blocks are in rows from the top, and one that overhangs the picture repeats its edge. Rows are shared out
// as base/parallel.h allows.
std::string EncodeBc7(const Image& picture);
// Keeps red and green.
std::string EncodeBc5(const Image& picture);

}  // namespace kiln
