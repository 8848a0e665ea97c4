// Kinds of value that several hand-written formats share.
#pragma once

#include <glm/vec3.hpp>

#include <optional>

#include "formats/document/json.h"
#include "image/image.h"

namespace kiln {

// An array's elements, or else the one value, if there is any.
std::vector<JsonNode> OneOrMany(const JsonNode& node);

float ReadFloat(const JsonNode& node, float fallback, double min, double max);

// From "#rrggbb" or "#rgb".
std::optional<Rgba> ParseHexLevels(std::string_view text);
// Linear light, from the same in sRGB.
std::optional<glm::vec3> ParseHexColor(std::string_view text);
// From such a text, or from three linear numbers.
glm::vec3 ReadColor(const JsonNode& node, const glm::vec3& fallback, double brightest = 1);

// Which of `names` the text is, in any case. An error lists them.
std::optional<int> ReadChoice(const JsonNode& node, std::span<const char* const> names);

// `path` is written at `node`.
void WarnIfAbsolute(std::string_view path, const JsonNode& node);

// Text that is or may be a path. One backslash, as in "build\two", makes a control character, and an error.
std::string_view ReadPath(const JsonNode& node, std::string_view fallback = "");

}  // namespace kiln
