#pragma once

#include "image/image.h"
#include "render/core/light.h"

namespace kiln {

// A square landscape, as two grids of one size, at least 2x2.
struct Land {
  // Heights above the sea, as shares of the landscape's width. A lake's or a river's are its surface's.
  Grid<float> heights;
  // The colour of the ground or the water, unlit. Alpha is the share that is dry.
  Image cover;
};

// These shrink a square to at most `side` cells a side, each the mean of those that it replaces.
Grid<float> Shrunk(const Grid<float>& grid, int side);
Image Shrunk(const Image& picture, int side);

// Lights the cover by a sky, with the shadows that the hills cast. Alpha is the share of it that is water.
Image LightLand(const Land& land, const Sky& sky);

}  // namespace kiln
