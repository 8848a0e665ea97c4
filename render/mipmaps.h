#pragma once

#include <vector>

#include "render/image.h"

namespace kiln {

enum class TextureUse {
  kData,    // Averaged as stored.
  kColor,   // sRGB, averaged in linear light. Alpha has no bearing on colour.
  kCutOut,  // As kColor, but clear texels take their neighbours' colour, so that filtering leaves no dark
            // rim.
};

// Every level from the picture itself down to 1x1. Made here, not by the driver, so all renderers agree.
std::vector<Image> BuildMipmaps(const Image& picture, TextureUse use);

}  // namespace kiln
