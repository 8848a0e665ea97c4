// Kinds of value that several hand-written formats share.
#pragma once

#include <array>
#include <optional>

#include "jobs/media/json.h"

namespace kiln {

// An array's elements, or else the one value, if there is any.
std::vector<JsonNode> OneOrMany(const JsonNode& node);

// Linear red, green and blue, from "#rrggbb" or "#rgb" in sRGB or from three linear numbers. Nothing if there
// is no value.
std::optional<std::array<double, 3>> ReadColor(const JsonNode& node);

// Which of `names` the text is, in any case. An error lists them.
std::optional<int> ReadChoice(const JsonNode& node, const std::vector<std::string>& names);

// `path` is written at `node`.
void WarnIfAbsolute(std::string_view path, const JsonNode& node);

}  // namespace kiln
