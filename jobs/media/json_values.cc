#include "jobs/media/json_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/srgb.h"
#include "base/text.h"

namespace kiln {

std::vector<JsonNode> OneOrMany(const JsonNode& node) {
  if (node.IsArray()) return node.Elements();
  return node ? std::vector{node} : std::vector<JsonNode>();
}

std::optional<std::array<double, 3>> ReadColor(const JsonNode& node) {
  if (!node) return std::nullopt;
  std::array<double, 3> color{};
  if (node.IsArray()) {
    node.ReadNumbers(color);
    for (size_t i = 0; i < color.size(); ++i) color[i] = node.At(i).Number(0, 0, 1);
    return color;
  }
  std::string text(node.Text("#000"));
  if (text.size() == 4) text = {text[0], text[1], text[1], text[2], text[2], text[3], text[3]};
  unsigned hex = 0;
  if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], &text[7], hex, 16).ptr != &text[7]) {
    node.Error("bad-value", R"(a colour is "#rrggbb", or three linear numbers from 0 to 1)");
  }
  for (size_t i = 0; i < color.size(); ++i) color[i] = SrgbToLinear((hex >> (16 - 8 * i) & 0xFF) / 255.0);
  return color;
}

std::optional<int> ReadChoice(const JsonNode& node, const std::vector<std::string>& names) {
  if (!node) return std::nullopt;
  const std::string_view text = node.Text(names.front());
  const auto found = std::find(names.begin(), names.end(), AsciiLower(text));
  if (found != names.end()) return static_cast<int>(found - names.begin());
  node.Error("bad-value", fmt::format("\"{}\" must be one of {}", Printable(text, 60), JoinNames(names)));
  return std::nullopt;
}

void WarnIfAbsolute(std::string_view path, const JsonNode& node) {
  if (!path.starts_with('/') && !path.starts_with('\\') && path.find(':') != 1) return;
  node.Warning("absolute-path",
               "of an absolute path, only the last name counts, and it is looked for beside this file; "
               "make it relative");
}

}  // namespace kiln
