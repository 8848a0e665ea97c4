#include "image/bc7_block.h"

#include <utility>

namespace kiln {
namespace {

// For each partition, the texel of its second part whose step is stored without its top bit.
constexpr std::array<uint8_t, 64> kAnchors = {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
                                              15, 2,  8,  2,  2,  8,  8,  15, 2,  8,  2,  2,  8,  8,  2,  2,
                                              15, 15, 6,  8,  2,  8,  15, 15, 2,  8,  2,  2,  2,  15, 15, 6,
                                              6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2,  15};

class BitWriter {
 public:
  void Put(uint64_t value, int count) {
    bits_[used_ / 64] |= value << used_ % 64;
    if (used_ < 64 && used_ + count > 64) bits_[1] |= value >> (64 - used_);
    used_ += count;
  }

  const BlockBits& bits() const { return bits_; }

 private:
  BlockBits bits_{};
  int used_ = 0;
};

// Reverses the line if need be, so that the anchor's step has no top bit.
void Anchor(BlockLine& line, int step_bits, int anchor) {
  if (line.steps[anchor] >> (step_bits - 1) == 0) return;
  std::swap(line.ends[0], line.ends[1]);
  for (uint8_t& step : line.steps) step = (1 << step_bits) - 1 - step;
}

void PutEnds(const Bc7Block& block, BitWriter& out) {
  const std::array formats = {block.mode->first, block.mode->second};
  for (int channel = 0; channel < 4; ++channel) {
    for (int line = 0; line < 2; ++line) {
      const LineFormat& format = formats[line];
      if (channel < format.first_channel || channel >= format.first_channel + format.channels) continue;
      const int dropped = format.parity == Parity::kNone ? 0 : 1;
      for (const auto& end : block.lines[line].ends)
        out.Put(end[channel] >> dropped, format.end_bits - dropped);
    }
  }
  for (int line = 0; line < 2; ++line) {
    if (formats[line].parity != Parity::kNone) out.Put(block.lines[line].ends[0][0] & 1, 1);
    if (formats[line].parity == Parity::kEach) out.Put(block.lines[line].ends[1][0] & 1, 1);
  }
}

void PutSteps(const BlockLine& line, int step_bits, BitWriter& out) {
  for (int i = 0; i < kBlockTexels; ++i) out.Put(line.steps[i], i == 0 ? step_bits - 1 : step_bits);
}

}  // namespace

BlockBits Pack(Bc7Block block) {
  const Bc7Mode& mode = *block.mode;
  const int second_anchor = mode.is_partitioned ? kAnchors[block.variant] : 0;
  Anchor(block.lines[0], mode.first.step_bits, 0);
  if (mode.second.channels > 0) Anchor(block.lines[1], mode.second.step_bits, second_anchor);

  BitWriter out;
  out.Put(1 << mode.number, mode.number + 1);
  if (mode.second.channels > 0) out.Put(block.variant, mode.is_partitioned ? 6 : 2);
  const bool color_is_finer = mode.first.step_bits > mode.second.step_bits;
  if (mode.number == 4) out.Put(color_is_finer ? 1 : 0, 1);
  PutEnds(block, out);
  if (mode.is_partitioned) {
    for (int i = 0; i < kBlockTexels; ++i) {
      out.Put(block.lines[kPartitions[block.variant] >> i & 1].steps[i],
              mode.first.step_bits - (i == 0 || i == second_anchor ? 1 : 0));
    }
    return out.bits();
  }
  // The coarser steps come first.
  if (mode.number == 4 && color_is_finer) PutSteps(block.lines[1], mode.second.step_bits, out);
  PutSteps(block.lines[0], mode.first.step_bits, out);
  if (!color_is_finer) PutSteps(block.lines[1], mode.second.step_bits, out);
  return out.bits();
}

}  // namespace kiln
