#pragma once

#include "image/image.h"

namespace kiln {

// Grids of one size, at least 2x2.
struct ReliefMaps {
  // In metres.
  const Grid<float>& heights;
  float cell_m;
  float sea_level_m;
  // Ground that is neither of these is grass.
  const Gray8Image& rock;
  const Gray8Image& high_rock;
  const Gray8Image& sediment;
  // 128 is flat, and less is a hollow.
  const Gray8Image& curvature;
  const Gray8Image& rivers;
};

// A map of the land from above, with the sun in the north-west, a texel to a cell.
Image DrawRelief(const ReliefMaps& maps);
// The same with no sun.
Image DrawCover(const ReliefMaps& maps);

}  // namespace kiln
