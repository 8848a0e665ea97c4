// Readers for the kinds of value that several hand-written formats share.
#pragma once

#include <glm/vec3.hpp>

#include <concepts>
#include <optional>

#include "formats/document/json.h"
#include "image/image.h"

namespace kiln {

// Returns an array's elements, or else the one value, if there is any.
std::vector<JsonNode> OneOrMany(const JsonNode& node);

// Returns whether `node` is an array of `least` to `most` elements. If not, it reports `rule` as an error.
bool ExpectLength(const JsonNode& node, size_t least, size_t most, const std::string& rule);

float ReadFloat(const JsonNode& node, float fallback, double min, double max);

// Reads an array as a GLM vector of doubles.
template <typename Vector>
Vector ReadVector(const JsonNode& node, Vector fallback) {
  node.ReadNumbers(std::span(&fallback[0], Vector::length()));
  return fallback;
}

// Parses "#rrggbb" or "#rgb".
std::optional<Rgba> ParseHexLevels(std::string_view text);
// Parses the same forms as sRGB, and returns linear light.
std::optional<glm::vec3> ParseHexColor(std::string_view text);
std::optional<Rgba> ReadHexLevels(const JsonNode& node);
// Reads a colour in hex, or as three linear numbers, and returns linear light.
glm::vec3 ReadColor(const JsonNode& node, const glm::vec3& fallback, double brightest = 1);

// Returns the index in `names` of the text, which may be in any letter case. An error lists the names.
std::optional<int> ReadChoice(const JsonNode& node, std::span<const char* const> names);

// Each of these reads a value into `setting`, which keeps its default if the value is missing or wrong.
void ReadInto(const JsonNode& node, bool& setting);
void ReadInto(const JsonNode& node, Rgba& setting);
void ReadInto(const JsonNode& node, int& setting, int min, int max);
void ReadInto(const JsonNode& node, double& setting, double min, double max);
void ReadInto(const JsonNode& node, std::optional<double>& setting, double min, double max);

template <std::integral Whole>
void ReadInto(const JsonNode& node, std::optional<Whole>& setting, int min, int max) {
  if (const std::optional<int64_t> value = node.Integer(min, max)) setting = *value;
}

// `names` are in the order of the enum's values.
template <typename Enum>
void ReadInto(const JsonNode& node, Enum& setting, std::span<const char* const> names) {
  if (const std::optional<int> index = ReadChoice(node, names)) setting = static_cast<Enum>(*index);
}

// Warns at `node` if `path`, which was read from it, is absolute.
void WarnIfAbsolute(std::string_view path, const JsonNode& node);

// Reads text that may be a path. Control characters, as from the lone backslash in "build\two", are errors.
std::string_view ReadPath(const JsonNode& node, std::string_view fallback = "");

// Returns whether every system allows a file of this name: it has 1 to 200 bytes, no dot first, and neither a
// control character nor any of / \ : * ? " < > |.
bool IsPortableFileName(std::string_view name);

}  // namespace kiln
