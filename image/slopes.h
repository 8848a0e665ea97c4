#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "image/image.h"

namespace kiln {

// Rise over run along a row of a heightmap of at least 2x2, by central differences (one-sided at the edges).
struct RowSlopes {
  RowSlopes(const Grid<float>& heights, float cell, int y) : east(heights.width), south(heights.width) {
    const int last = heights.width - 1;
    const float* row = &heights.at(0, y);
    for (int x = 1; x < last; ++x) east[x] = (row[x + 1] - row[x - 1]) * (0.5F / cell);
    east[0] = (row[1] - row[0]) / cell;
    east[last] = (row[last] - row[last - 1]) / cell;

    const int top = std::max(y - 1, 0);
    const int bottom = std::min(y + 1, heights.height - 1);
    const float* above = &heights.at(0, top);
    const float* below = &heights.at(0, bottom);
    const float per_run = 1 / (cell * static_cast<float>(bottom - top));
    for (int x = 0; x <= last; ++x) south[x] = (below[x] - above[x]) * per_run;
  }

  float Steepest(size_t x) const { return std::sqrt(east[x] * east[x] + south[x] * south[x]); }

  std::vector<float> east;
  std::vector<float> south;
};

}  // namespace kiln
