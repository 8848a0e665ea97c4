// Palettes as paint programs and Lospec give them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/trees.h"
#include "image/image.h"

namespace kiln {

// Reads GIMP's .gpl, a list of hex colours, a .pal of Paint Shop Pro or Windows, or a PNG, told apart by
// content. Nothing in the file is trusted. Returns its distinct opaque colours in order, or none after an
// error.
std::vector<Rgba> ReadPalette(const InputTree& inputs, const std::string& path, Problems& problems);

std::string GimpPaletteText(std::span<const Rgba> colors);

}  // namespace kiln
