// Packs rectangles into pages.
#pragma once

#include <span>
#include <vector>

#include "image/image.h"

namespace kiln {

struct Packing {
  struct Spot {
    int page = 0;
    glm::ivec2 corner{0};
  };

  // The size of each page, which is no larger than its rectangles need.
  std::vector<glm::ivec2> pages;
  // There is one for each rectangle, in the order given.
  std::vector<Spot> spots;
};

// Leaves `padding` between the rectangles and around them. Each must fit in a page of `max_side` with that.
Packing PackRectangles(std::span<const glm::ivec2> sizes, int max_side, int padding);

}  // namespace kiln
