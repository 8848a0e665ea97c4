#pragma once

#include <string>

#include "formats/aseprite/document.h"

namespace kiln::aseprite {

// Returns the file for a document of RGBA pixels, whose layers are plain images. Its palette is the first
// frame's. Every count and size must fit in 16 bits.
std::string WriteDocument(const Document& document);

}  // namespace kiln::aseprite
