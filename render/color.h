#pragma once

#include <glm/vec3.hpp>

#include <algorithm>
#include <cstdint>

#include "render/image.h"

namespace kiln {

// 0..1 to the nearest 8-bit level, clamped.
inline uint8_t ToLevel(float value) {
  // In half steps, since lround is a library call and this runs for every texel.
  return (static_cast<int>(std::clamp(value, 0.0F, 1.0F) * 510) + 1) / 2;
}

inline float ShareOf(uint8_t level) { return static_cast<float>(level) * (1.0F / 255); }

// Between linear light and 8-bit sRGB. Encoding clamps, and gives an opaque colour.
glm::vec3 DecodeSrgb(Rgba color);
Rgba EncodeSrgb(const glm::vec3& linear);

// The same for data that has no transfer curve.
inline glm::vec3 DecodeLinear(Rgba color) { return glm::vec3(color.r, color.g, color.b) * (1.0F / 255.0F); }
inline Rgba EncodeLinear(const glm::vec3& value) {
  return {ToLevel(value.r), ToLevel(value.g), ToLevel(value.b), 255};
}

}  // namespace kiln
