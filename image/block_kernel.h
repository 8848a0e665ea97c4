// Searches for each block's best endpoints, with one block in each SIMD lane.
#pragma once

#include <span>
#include <vector>

#include "image/bc7_block.h"

namespace kiln::bc {

// Picks a mode and lines for each block. An opaque block stays exactly opaque.
std::vector<Bc7Block> ChooseBc7(std::span<const BlockTexels> blocks);

// Fits a line of eight steps through one channel of each block. The ends are returned in channel 0.
std::vector<BlockLine> ChooseBc4(std::span<const BlockTexels> blocks, int channel);

}  // namespace kiln::bc
