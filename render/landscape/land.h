#pragma once

#include "image/image.h"
#include "render/stage/sky.h"

namespace kiln {

// A square landscape, as two grids of one size, at least 2x2.
struct Land {
  // Above the sea, where the landscape's width is 1.
  Grid<float> heights;
  // The colour of the ground or the sea, unlit.
  Image cover;
};

// With at most `side` cells a side, each the mean of those that it replaces.
Grid<float> Shrunk(const Grid<float>& grid, int side);
Image Shrunk(const Image& picture, int side);

// The cover under a sky, with the shadows that the hills cast. Alpha is the share of it that is sea.
Image LightLand(const Land& land, const Sky& sky);

}  // namespace kiln
