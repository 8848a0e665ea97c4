#pragma once

#include <cmath>

namespace kiln {

// Both from 0 to 1. image/color.h has quicker forms for texels.
inline double SrgbToLinear(double srgb) {
  return srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4);
}

}  // namespace kiln
