#pragma once

#include "image/image.h"

namespace kiln {

// The maps from which terrain is drawn. All have one size, of at least 2x2.
struct ReliefMaps {
  // Heights are in metres.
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

// Draws a map of the land from above, with the sun in the north-west, a texel to a cell.
Image DrawRelief(const ReliefMaps& maps);
// Draws the same map with no sun, to be lit later.
Image DrawCover(const ReliefMaps& maps);

}  // namespace kiln
