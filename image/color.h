#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

#include "image/image.h"

namespace kiln {

// Clamps a value to 0..1 and returns the nearest 8-bit level.
inline uint8_t ToLevel(float value) {
  // This rounds by counting half steps, since lround is a library call and this runs for every texel.
  return (static_cast<int>(std::clamp(value, 0.0F, 1.0F) * 510) + 1) / 2;
}

// Returns an 8-bit level as a value in 0..1.
inline float ShareOf(uint8_t level) { return static_cast<float>(level) * (1.0F / 255); }

inline glm::vec4 SharesOf(Rgba color) { return glm::vec4(color.r, color.g, color.b, color.a) / 255.0F; }

// Converts between sRGB and linear light by lookup. It is inline, as it runs for every texel of every frame.
class SrgbTables {
 public:
  SrgbTables();

  float Decode(uint8_t level) const { return linear_[level]; }
  Rgba Encode(const glm::vec3& linear) const {
    // A vector is clamped with no branch to mispredict. In this order, NaN becomes 0.
    using Floats [[gnu::vector_size(16)]] = float;
    using Integers [[gnu::vector_size(16)]] = int32_t;
    Floats light = {linear.r, linear.g, linear.b};
    light = light > 0 ? light : 0;
    light = light < 1 ? light : 1;
    const Integers steps = __builtin_convertvector(light * float{kSteps} + 0.5F, Integers);
    return {levels_[steps[0]], levels_[steps[1]], levels_[steps[2]], 255};
  }

 private:
  static constexpr int kSteps = 65535;

  std::array<float, 256> linear_{};
  std::array<uint8_t, kSteps + 1> levels_{};
};

extern const SrgbTables kSrgb;

// These convert between 8-bit sRGB and linear light. Encoding clamps, and gives an opaque colour.
inline glm::vec3 DecodeSrgb(Rgba color) {
  return {kSrgb.Decode(color.r), kSrgb.Decode(color.g), kSrgb.Decode(color.b)};
}
inline Rgba EncodeSrgb(const glm::vec3& linear) { return kSrgb.Encode(linear); }

// These do the same for data that has no transfer curve.
inline glm::vec3 DecodeLinear(Rgba color) { return glm::vec3(color.r, color.g, color.b) * (1.0F / 255.0F); }
inline Rgba EncodeLinear(const glm::vec3& value) {
  return {ToLevel(value.r), ToLevel(value.g), ToLevel(value.b), 255};
}

inline float LuminanceOf(const glm::vec3& linear) {
  return 0.2126F * linear.r + 0.7152F * linear.g + 0.0722F * linear.b;
}

// Makes one sRGB texel from `count` subsamples. `sum` totals the linear colours of those that are covered,
// and its alpha counts them.
inline Rgba ResolveCoverage(const glm::vec4& sum, int count) {
  if (sum.a == 0) return {};
  Rgba texel = EncodeSrgb(glm::vec3(sum) / sum.a);
  texel.a = ToLevel(sum.a / static_cast<float>(count));
  return texel;
}

}  // namespace kiln
