#pragma once

#include "base/status.h"
#include "image/image.h"

namespace kiln {

// An elevation file as it was read.
struct Heightmap {
  enum class Unit {
    // Unsigned levels, as 0 to 1. The file does not say what they mean.
    kShare,
    kMetres,
    // Unsigned levels, as 0 to 1, of a georeferenced file. Those are metres unless they were rescaled.
    kShareOrMetres,
  };

  // Rows run from the north. A void is NaN.
  Grid<float> values;
  Unit unit = Unit::kMetres;
  // For kShareOrMetres, the level that 1 stands for.
  float top_level = 1;
  // Whether the file measures the ground in feet, and does not say what its heights are in.
  bool may_be_feet = false;
  // Whether it is an SRTM tile whose name no longer says where it lies.
  bool lacks_latitude = false;
  // The central cell's size on the ground in metres, or 0 if the file does not give it.
  double cell_width = 0;
  double cell_height = 0;
};

// Refuses a size that is empty or over the limit.
absl::Status CheckHeightmapSize(int64_t width, int64_t height);

}  // namespace kiln
