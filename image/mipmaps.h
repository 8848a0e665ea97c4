#pragma once

#include <vector>

#include "image/image.h"

namespace kiln {

// Says what a picture holds, which decides how its texels are averaged.
enum class TextureUse {
  // Values are averaged as they are stored.
  kData,
  // Colours are sRGB, and are averaged in linear light whatever their alpha.
  kColor,
  // Like kColor, but colour is weighted by alpha. In mipmaps, clear texels also take their neighbours'
  // colour, so that filtering leaves no dark rim.
  kCutOut,
  // Like kData, but alpha is a depth, of which the least is kept.
  kDataAndDepth,
};

// Shrinks a picture with a box filter. Neither side may grow.
Image Downsampled(const Image& picture, int width, int height, TextureUse use);

// Returns every level from the picture down to 1x1. Kiln makes them, not the driver, so all renderers agree.
std::vector<Image> BuildMipmaps(Image picture, TextureUse use);

// Scales the alpha of each smaller level so that about the same fraction of it passes an alpha test at
// `least_kept` as of the first level. No level disappears entirely unless the first one does.
void KeepCoverage(std::vector<Image>& levels, int least_kept);

}  // namespace kiln
