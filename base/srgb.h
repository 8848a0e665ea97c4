#pragma once

#include <cmath>

namespace kiln {

// Converts an sRGB value in 0..1 to linear light. image/color.h has faster tables for texels.
inline double SrgbToLinear(double srgb) {
  return srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4);
}

}  // namespace kiln
