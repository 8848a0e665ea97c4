// The search for each block's lines, with one block in each lane of a vector.
#pragma once

#include <span>
#include <vector>

#include "image/bc7_block.h"

namespace kiln {

// An opaque block stays exactly opaque.
std::vector<Bc7Block> ChooseBc7(std::span<const BlockTexels> blocks);

// Lines of eight steps through one channel, whose ends are given as the first channel.
std::vector<BlockLine> ChooseBc4(std::span<const BlockTexels> blocks, int channel);

}  // namespace kiln
