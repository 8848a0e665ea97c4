#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace kiln {

// Divides and rounds up. Neither number may be negative.
inline int CeilDivide(int count, int by) { return (count + by - 1) / by; }

inline float Saturate(float value) { return std::min(std::max(value, 0.0F), 1.0F); }

inline double Rounded(double value, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(value * scale) / scale;
}

// Hashes a grid position with MurmurHash3's finaliser. docs/sprites.md gives games the same function.
inline uint32_t HashOfPlace(int x, int y, uint32_t salt) {
  uint32_t hash = static_cast<uint32_t>(x) * 0x9E3779B1U + static_cast<uint32_t>(y) * 0x85EBCA77U +
                  salt * 0xC2B2AE3DU + 1;
  hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
  return hash ^ hash >> 16;
}

// Returns that hash as a random number in [0, 1).
inline double ShareOfPlace(int x, int y, uint32_t salt) { return HashOfPlace(x, y, salt) * 0x1p-32; }

}  // namespace kiln
