#pragma once

#include <string_view>

namespace kiln {

// These return the file of that name in runtime/godot3/ and in runtime/godot4/, or nothing if there is none.
std::string_view Godot3File(std::string_view name);
std::string_view Godot4File(std::string_view name);

}  // namespace kiln
