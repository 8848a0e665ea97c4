#include "image/block_codec.h"

#include <cstring>

#include "base/numbers.h"
#include "base/parallel.h"
#include "image/block_kernel.h"

namespace kiln {
namespace {

int BlocksAlong(int texels) { return CeilDivide(texels, kBlockSide); }

std::vector<BlockTexels> RowOfBlocks(const Image& picture, int row) {
  std::vector<BlockTexels> blocks(BlocksAlong(picture.width));
  for (int column = 0; column < std::ssize(blocks); ++column) {
    for (int i = 0; i < kBlockTexels; ++i) {
      const Rgba texel = picture.at(std::min(column * kBlockSide + i % kBlockSide, picture.width - 1),
                                    std::min(row * kBlockSide + i / kBlockSide, picture.height - 1));
      blocks[column][i] = {texel.r, texel.g, texel.b, texel.a};
    }
  }
  return blocks;
}

// A BC4 block holds its two ends, the higher first, and then three bits for each texel: 0 and 1 for the ends,
// and 2 to 7 for the steps between.
uint64_t PackBc4(const BlockLine& line) {
  const bool flips = line.ends[0][0] < line.ends[1][0];
  const uint64_t high = line.ends[flips ? 1 : 0][0];
  const uint64_t low = line.ends[flips ? 0 : 1][0];
  uint64_t bits = high | low << 8;
  for (int i = 0; i < kBlockTexels && high != low; ++i) {
    const uint64_t step = flips ? 7 - line.steps[i] : line.steps[i];
    bits |= (step == 0 ? 0 : step == 7 ? 1 : step + 1) << (16 + 3 * i);
  }
  return bits;
}

// `encode` turns a row of blocks into pairs of words.
template <typename Encode>
std::string EncodeRows(const Image& picture, const Encode& encode) {
  const size_t row_bytes = static_cast<size_t>(BlocksAlong(picture.width)) * kBlockBytes;
  std::string bytes(row_bytes * BlocksAlong(picture.height), '\0');
  ParallelFor(BlocksAlong(picture.height), [&](int row) {
    const std::vector<BlockBits> blocks = encode(RowOfBlocks(picture, row));
    std::memcpy(&bytes[row * row_bytes], blocks.data(), row_bytes);
  });
  return bytes;
}

}  // namespace

std::string EncodeBc7(const Image& picture) {
  return EncodeRows(picture, [](const std::vector<BlockTexels>& blocks) {
    std::vector<BlockBits> packed;
    for (const Bc7Block& block : bc::ChooseBc7(blocks)) packed.push_back(Pack(block));
    return packed;
  });
}

std::string EncodeBc5(const Image& picture) {
  return EncodeRows(picture, [](const std::vector<BlockTexels>& blocks) {
    const std::vector<BlockLine> red = bc::ChooseBc4(blocks, 0);
    const std::vector<BlockLine> green = bc::ChooseBc4(blocks, 1);
    std::vector<BlockBits> packed(blocks.size());
    for (size_t i = 0; i < blocks.size(); ++i) packed[i] = {PackBc4(red[i]), PackBc4(green[i])};
    return packed;
  });
}

}  // namespace kiln
