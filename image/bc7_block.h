// A BC7 block before it is packed. The format is BPTC, in the Khronos Data Format Specification.
#pragma once

#include <array>
#include <cstdint>

namespace kiln {

inline constexpr int kBlockTexels = 16;
using BlockTexels = std::array<std::array<uint8_t, 4>, kBlockTexels>;
using BlockBits = std::array<uint64_t, 2>;

// Two endpoint colours, and for each texel the index of its step on the line between them.
struct BlockLine {
  // The endpoints, in the mode's precision, with any parity bit as the lowest bit.
  std::array<std::array<uint8_t, 4>, 2> ends;
  std::array<uint8_t, kBlockTexels> steps;
};

// Whether each endpoint has a parity bit (a P-bit, the lowest bit of all its channels), or both share one.
enum class Parity { kNone, kShared, kEach };

struct LineFormat {
  int first_channel;
  int channels;
  // This includes the parity bit.
  int end_bits;
  Parity parity;
  int step_bits;
};

struct Bc7Mode {
  int number;
  // If set, the two lines serve the two subsets of a partition. Otherwise a second line holds alpha.
  bool is_partitioned;
  LineFormat first;
  // It has no channels if the mode has only one line.
  LineFormat second;
};

// Modes 0 and 2, which have three parts, are not used: on noisy ground they would gain about 0.3 dB.
inline constexpr Bc7Mode kMode1 = {1, true, {0, 3, 7, Parity::kShared, 3}, {0, 3, 7, Parity::kShared, 3}};
inline constexpr Bc7Mode kMode3 = {3, true, {0, 3, 8, Parity::kEach, 2}, {0, 3, 8, Parity::kEach, 2}};
inline constexpr Bc7Mode kMode4FineAlpha = {
    4, false, {0, 3, 5, Parity::kNone, 2}, {3, 1, 6, Parity::kNone, 3}};
inline constexpr Bc7Mode kMode4FineColor = {
    4, false, {0, 3, 5, Parity::kNone, 3}, {3, 1, 6, Parity::kNone, 2}};
inline constexpr Bc7Mode kMode5 = {5, false, {0, 3, 7, Parity::kNone, 2}, {3, 1, 8, Parity::kNone, 2}};
inline constexpr Bc7Mode kMode6 = {6, false, {0, 4, 8, Parity::kEach, 4}, {}};
inline constexpr Bc7Mode kMode7 = {7, true, {0, 4, 6, Parity::kEach, 2}, {0, 4, 6, Parity::kEach, 2}};

// Each partition has a set bit for each texel of its second subset.
inline constexpr std::array<uint16_t, 64> kPartitions = {
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};

struct Bc7Block {
  const Bc7Mode* mode;
  // The partition or, in modes 4 and 5, which channel changed places with alpha: 0 for none, or 1 for red.
  int variant;
  std::array<BlockLine, 2> lines;
};

BlockBits Pack(Bc7Block block);

}  // namespace kiln
