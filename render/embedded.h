#pragma once

#include <string_view>

namespace kiln {

// A shader, font, effects file or model that was built into the program, by file name. Empty if there is
// none.
std::string_view EmbeddedFile(std::string_view name);

}  // namespace kiln
