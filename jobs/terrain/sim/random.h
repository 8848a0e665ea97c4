// Random numbers are hashes of a seed and a place, so the order of work cannot change them.
#pragma once

#include <cstdint>
#include <string_view>

namespace kiln::terrain {

class Random {
 public:
  // Each purpose gets numbers of its own.
  Random(uint32_t seed, std::string_view purpose) : state_(Scramble(seed)) {
    for (const char letter : purpose) state_ = Scramble(state_ + letter);
  }

  // Returns an independent generator for one round, tile, cell or the like.
  Random For(int64_t index) const { return Random(Scramble(state_ + static_cast<uint64_t>(index))); }

  uint64_t Bits() const { return state_; }
  // These return two independent numbers in [0, 1).
  float First() const { return static_cast<float>(state_ >> 40) * 0x1p-24F; }
  float Second() const { return static_cast<float>(state_ & 0xFFFFFF) * 0x1p-24F; }

 private:
  explicit Random(uint64_t state) : state_(state) {}

  // SplitMix64's output function (Steele, Lea and Flood, 2014).
  static uint64_t Scramble(uint64_t value) {
    value += 0x9E3779B97F4A7C15;
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
  }

  uint64_t state_;
};

}  // namespace kiln::terrain
