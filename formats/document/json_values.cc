#include "formats/document/json_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/srgb.h"
#include "base/text.h"

namespace kiln {

std::vector<JsonNode> OneOrMany(const JsonNode& node) {
  node.Trace({"one-or-many"});
  if (node.IsArray()) return node.Elements();
  return node ? std::vector{node} : std::vector<JsonNode>();
}

bool ExpectLength(const JsonNode& node, size_t least, size_t most, const std::string& rule) {
  node.Trace({"array", static_cast<double>(least), static_cast<double>(most)});
  if (node.IsArray() && node.Count() >= least && node.Count() <= most) return true;
  node.Error("bad-value", rule);
  return false;
}

float ReadFloat(const JsonNode& node, float fallback, double min, double max) {
  return static_cast<float>(node.Number(fallback, min, max));
}

std::optional<Rgba> ParseHexLevels(std::string_view text) {
  std::string hex(text);
  if (text.size() == 4) hex = {text[0], text[1], text[1], text[2], text[2], text[3], text[3]};
  unsigned levels = 0;
  if (hex.size() != 7 || hex[0] != '#' || std::from_chars(&hex[1], &hex[7], levels, 16).ptr != &hex[7])
    return std::nullopt;
  const auto channel = [&](int shift) { return static_cast<uint8_t>(levels >> shift); };
  return Rgba{channel(16), channel(8), channel(0), 255};
}

std::optional<glm::vec3> ParseHexColor(std::string_view text) {
  const std::optional<Rgba> color = ParseHexLevels(text);
  if (!color) return std::nullopt;
  return glm::vec3(SrgbToLinear(color->r / 255.0), SrgbToLinear(color->g / 255.0),
                   SrgbToLinear(color->b / 255.0));
}

std::optional<Rgba> ReadHexLevels(const JsonNode& node) {
  node.Trace({"hex-color"});
  if (!node) return std::nullopt;
  const std::optional<Rgba> color = ParseHexLevels(node.Text("#000"));
  if (!color) node.Error("bad-value", R"(a colour is written like "#ffd27a")");
  return color;
}

glm::vec3 ReadColor(const JsonNode& node, const glm::vec3& fallback, double brightest) {
  node.Trace({"hex-color"});
  node.Trace({"linear-color", 0, brightest});
  if (!node) return fallback;
  if (node.IsArray()) {
    std::array<double, 3> unchecked{};
    node.ReadNumbers(unchecked);
    return {node.At(0).Number(0, 0, brightest), node.At(1).Number(0, 0, brightest),
            node.At(2).Number(0, 0, brightest)};
  }
  const std::optional<glm::vec3> color = ParseHexColor(node.Text("#000"));
  if (!color)
    node.Error("bad-value",
               fmt::format(R"(a colour is "#rrggbb", or three linear numbers from 0 to {})", brightest));
  return color.value_or(fallback);
}

std::optional<int> ReadChoice(const JsonNode& node, std::span<const char* const> names) {
  for (const std::string_view name : names) node.Trace({.kind = "choice", .value = name});
  if (!node) return std::nullopt;
  const std::string text = AsciiLower(node.Text(names.front()));
  const auto found = std::find(names.begin(), names.end(), text);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  node.Error("bad-value",
             fmt::format(R"("{}" must be one of {}; the nearest is "{}")", Printable(text, 60),
                         JoinNames(std::vector<std::string>(names.begin(), names.end())),
                         NearestName(text, std::vector<std::string_view>(names.begin(), names.end()))));
  return std::nullopt;
}

void ReadInto(const JsonNode& node, bool& setting) { setting = node.Bool(setting); }
void ReadInto(const JsonNode& node, Rgba& setting) { setting = ReadHexLevels(node).value_or(setting); }
void ReadInto(const JsonNode& node, int& setting, int min, int max) {
  setting = node.Integer(setting, min, max);
}

void ReadInto(const JsonNode& node, double& setting, double min, double max) {
  setting = node.Number(setting, min, max);
}

void ReadInto(const JsonNode& node, std::optional<double>& setting, double min, double max) {
  if (const double value = node.Number(NAN, min, max); !std::isnan(value)) setting = value;
}

void WarnIfAbsolute(std::string_view path, const JsonNode& node) {
  if (!path.starts_with('/') && !path.starts_with('\\') && path.find(':') != 1) return;
  node.Warning("absolute-path",
               "of an absolute path, only the last name counts, and it is looked for beside this file; "
               "make it relative");
}

std::string_view ReadPath(const JsonNode& node, std::string_view fallback) {
  const std::string_view text = node.Text(fallback);
  if (text.find_first_of("\b\f\n\r\t") == std::string_view::npos) return text;
  node.Error("bad-value", R"(JSON took a backslash here for a control character; write / or \\)");
  return fallback;
}

bool IsPortableFileName(std::string_view name) {
  return !name.empty() && name.size() <= 200 && !name.starts_with('.') && Printable(name) == name &&
         name.find_first_of(R"(/\:*?"<>|)") == std::string_view::npos;
}

}  // namespace kiln
