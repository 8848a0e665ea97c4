#include "base/blake3.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace kiln {
namespace {

static_assert(std::endian::native == std::endian::little, "bytes are copied straight into words");

using Words = Blake3::Words;
using Block = std::array<uint32_t, 16>;

constexpr Words kStart = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                          0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};
constexpr std::array<int, 16> kShuffle = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
constexpr uint64_t kBlocksPerChunk = 16;
enum Flag : uint32_t { kChunkStart = 1, kChunkEnd = 2, kParent = 4, kRoot = 8 };

Words Compress(const Words& chain, Block block, uint64_t chunk, uint32_t bytes, uint32_t flags) {
  Block state;
  std::ranges::copy(chain, state.begin());
  std::copy_n(kStart.begin(), 4, state.begin() + 8);
  state[12] = static_cast<uint32_t>(chunk);
  state[13] = static_cast<uint32_t>(chunk >> 32);
  state[14] = bytes;
  state[15] = flags;
#pragma GCC unroll 7
  for (int round = 0; round < 7; ++round) {
    // A round mixes the four columns, and then the four diagonals.
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const auto cell = [&](int row) -> uint32_t& { return state[4 * row + (i + row * (i / 4)) % 4]; };
      const auto mix = [&](uint32_t word, int first_turn, int second_turn) {
        cell(3) = std::rotr(cell(3) ^ (cell(0) += cell(1) + word), first_turn);
        cell(1) = std::rotr(cell(1) ^ (cell(2) += cell(3)), second_turn);
      };
      mix(block[2 * i], 16, 12);
      mix(block[2 * i + 1], 8, 7);
    }
    const Block before = block;
#pragma GCC unroll 16
    for (int i = 0; i < 16; ++i) block[i] = before[kShuffle[i]];
  }
  Words out;
  for (int i = 0; i < 8; ++i) out[i] = state[i] ^ state[i + 8];
  return out;
}

Words Join(const Words& left, const Words& right, bool is_root) {
  Block block;
  std::copy(right.begin(), right.end(), std::copy(left.begin(), left.end(), block.begin()));
  return Compress(kStart, block, 0, sizeof(block), is_root ? kParent | kRoot : kParent);
}

}  // namespace

Blake3::Blake3() : chain_(kStart) {}

uint32_t Blake3::ChunkFlags(bool is_last) const {
  const uint64_t place = blocks_done_ % kBlocksPerChunk;
  return (place == 0 ? kChunkStart : 0U) | (is_last || place == kBlocksPerChunk - 1 ? kChunkEnd : 0U);
}

void Blake3::Advance() {
  chain_ = Compress(chain_, block_, blocks_done_ / kBlocksPerChunk, sizeof(block_), ChunkFlags(false));
  block_ = {};
  block_bytes_ = 0;
  if (++blocks_done_ % kBlocksPerChunk != 0) return;
  // Each trailing zero of the count of chunks completes a subtree.
  for (uint64_t chunks = blocks_done_ / kBlocksPerChunk; chunks % 2 == 0; chunks /= 2) {
    chain_ = Join(subtrees_.back(), chain_, /*is_root=*/false);
    subtrees_.pop_back();
  }
  subtrees_.push_back(chain_);
  chain_ = kStart;
}

void Blake3::Add(std::string_view bytes) {
  while (!bytes.empty()) {
    if (block_bytes_ == sizeof(block_)) Advance();
    const size_t count = std::min(bytes.size(), sizeof(block_) - block_bytes_);
    std::memcpy(reinterpret_cast<char*>(block_.data()) + block_bytes_, bytes.data(), count);
    block_bytes_ += count;
    bytes.remove_prefix(count);
  }
}

std::string Blake3::Finish() const {
  Words hash = Compress(chain_, block_, blocks_done_ / kBlocksPerChunk, block_bytes_,
                        ChunkFlags(true) | (subtrees_.empty() ? kRoot : 0U));
  for (size_t i = subtrees_.size(); i-- > 0;) hash = Join(subtrees_[i], hash, /*is_root=*/i == 0);
  std::string text;
  for (const uint32_t word : hash) text += fmt::format("{:08x}", __builtin_bswap32(word));
  return text;
}

}  // namespace kiln
