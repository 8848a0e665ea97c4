#pragma once

#include <string_view>

namespace kiln {

// Returns the built-in shader, font, effects file or model of that name, or nothing if there is none.
std::string_view EmbeddedFile(std::string_view name);

}  // namespace kiln
