// The C library picks its logarithm and power by processor, and erosion magnifies a last-bit difference into
// another river. These use only basic arithmetic, and are good to about one part in 10,000.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace kiln::terrain {

// `value` must be positive and normal.
inline float Log2(float value) {
  const auto bits = std::bit_cast<int32_t>(value);
  const auto mantissa = std::bit_cast<float>((bits & 0x007FFFFF) | 0x3F800000);
  // The series of 2 artanh(t) / ln 2.
  const float t = (mantissa - 1) / (mantissa + 1);
  const float t2 = t * t;
  return static_cast<float>((bits >> 23) - 127) +
         t * (2.885390F + t2 * (0.961797F + t2 * (0.577078F + t2 * 0.412199F)));
}

// `power` must be from -126 to 127.
inline float Exp2(float power) {
  const int biased = static_cast<int>(power + 127.5F);
  const float t = (power - static_cast<float>(biased - 127)) * 0.693147F;
  return std::bit_cast<float>(biased << 23) * (1 + t * (1 + t * (0.5F + t * (0.166667F + t * 0.041667F))));
}

inline float Power(float base, float exponent) { return Exp2(Log2(base) * exponent); }

// Returns about the sine of this many turns.
inline float Wave(float turns) {
  // Truncation vectorises where std::floor does not.
  const float bounded = std::min(std::max(turns, -1e9F), 1e9F);
  const float part = bounded - static_cast<float>(static_cast<int>(bounded));
  const float half = 2 * part - std::copysign(1.0F, part);
  const float arch = -4 * half * (1 - std::abs(half));
  return arch * (0.775F + 0.225F * std::abs(arch));
}

}  // namespace kiln::terrain
