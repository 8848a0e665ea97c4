#pragma once

#include <vector>

#include "image/image.h"

namespace kiln {

// The maps from which terrain is drawn. All have one size, of at least 2x2.
struct ReliefMaps {
  struct Layer {
    const Gray8Image* weights;
    Rgba color;
    // Whether it shows on roads, which hide all other layers.
    bool paints_roads = false;
  };

  // Heights are in metres.
  const Grid<float>& heights;
  // The surface of any water, which is below the ground where that is dry.
  const Grid<float>& water;
  float cell_m;
  float sea_level_m;
  // The land's height, which sets the depths at which water darkens.
  float relief_m;
  // Their weights sum to 255.
  std::vector<Layer> layers;
  // 128 is flat, and less is a hollow.
  const Gray8Image& curvature;
  // It is 0 off the roads, and may be empty.
  const Gray8Image& roads;
};

// Draws a map of the land from above, with the sun in the north-west, a texel to a cell.
Image DrawRelief(const ReliefMaps& maps);
// Draws the same map with no sun, to be lit later. Its alpha is 0 on water.
Image DrawCover(const ReliefMaps& maps);

}  // namespace kiln
