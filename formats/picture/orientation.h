// The eight ways in which a file may ask for its picture to be turned or mirrored.
#pragma once

#include "image/image.h"

namespace kiln {

// The flips are of the stored picture, and come before the transposition.
struct Orientation {
  bool operator==(const Orientation&) const = default;

  bool transposes = false;
  bool flips_x = false;
  bool flips_y = false;
};

// A number that EXIF does not define leaves the picture as it is.
inline Orientation OrientationOfExif(int number) {
  if (number < 2 || number > 8) return {};
  return {.transposes = number >= 5,
          .flips_x = number == 2 || number == 3 || number >= 7,
          .flips_y = number == 3 || number == 4 || number == 6 || number == 7};
}

template <typename Texel>
Grid<Texel> Upright(Grid<Texel> stored, const Orientation& orientation) {
  if (orientation == Orientation()) return stored;
  const auto [transposes, flips_x, flips_y] = orientation;
  Grid<Texel> upright(transposes ? stored.height : stored.width, transposes ? stored.width : stored.height);
  for (int y = 0; y < stored.height; ++y) {
    for (int x = 0; x < stored.width; ++x) {
      (transposes ? upright.at(y, x) : upright.at(x, y)) =
          stored.at(flips_x ? stored.width - 1 - x : x, flips_y ? stored.height - 1 - y : y);
    }
  }
  return upright;
}

}  // namespace kiln
