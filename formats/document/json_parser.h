// The inside of JsonDocument. Others should use json.h.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

#include "formats/document/json.h"

namespace kiln {

// False, with an error, if `bytes` is not JSON or passes a limit.
bool ParseLenientJson(std::string_view bytes, const std::string& file, Duplicates duplicates,
                      Problems& problems, nlohmann::json& out);

bool ParseStrictJson(std::string_view bytes, const std::string& file, Problems& problems,
                     nlohmann::json& out);

// Extends a JSON pointer (RFC 6901) by one key.
std::string ChildPointer(const std::string& pointer, std::string_view key);

}  // namespace kiln
