#pragma once

#include <optional>
#include <string_view>

#include "image/image.h"

namespace kiln {

// Decodes the commonest PNGs, which are sound, in 8-bit RGB or RGBA and not interlaced, faster than libpng.
// It returns nothing for any other, and libpng then reads that or says what is wrong with it.
std::optional<Image> DecodePlainPng(std::string_view bytes);

}  // namespace kiln
