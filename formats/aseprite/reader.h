#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/aseprite/document.h"
#include "formats/problems.h"

namespace kiln::aseprite {

// Reads an untrusted .aseprite or .ase file. Returns nothing after an error, which names the byte. In the
// result, every cel suits its layer, every tilemap has its tileset, and every tag lies within the frames.
std::optional<Document> ReadDocument(std::string_view bytes, const std::string& file, Problems& problems);

}  // namespace kiln::aseprite
