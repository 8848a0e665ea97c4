// Compares files that are no pictures: JSON by its values, text by its lines, and the rest by their bytes.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "formats/document/json.h"

namespace kiln::diff {

// Where two files differ and how, or nothing if they are alike.
using Difference = std::optional<std::pair<std::string, std::string>>;

// Returns the first difference, taking keys in alphabetical order. Only the outermost object ignores keys.
Difference CompareValues(const JsonNode& a, const JsonNode& b,
                         std::initializer_list<std::string_view> ignored_keys = {});

Difference CompareBytes(const std::string& name, std::string a, std::string b);

}  // namespace kiln::diff
