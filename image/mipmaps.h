#pragma once

#include <vector>

#include "image/image.h"

namespace kiln {

enum class TextureUse {
  // Averaged as stored.
  kData,
  // sRGB, averaged in linear light. Alpha has no bearing on colour.
  kColor,
  // As kColor, but colour is weighted by alpha and clear texels take their neighbours', so that filtering
  // leaves
  // no dark rim.
  kCutOut,
  // As kData, but alpha is a depth, of which the least is kept.
  kDataAndDepth,
};

// Every level from the picture itself down to 1x1. Made here, not by the driver, so all renderers agree.
std::vector<Image> BuildMipmaps(Image picture, TextureUse use);

// Scales the alpha of each level but the first, so that about the same share of it reaches `least_kept`. No
// level loses all that the first one has.
void KeepCoverage(std::vector<Image>& levels, int least_kept);

}  // namespace kiln
