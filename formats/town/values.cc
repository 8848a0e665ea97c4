#include "formats/town/values.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "formats/references.h"

namespace kiln::town {

using painted::Region;

constexpr double kReach = limits::kTownReach;

std::vector<JsonNode> ListOf(const JsonNode& node, int most) {
  if (!node.IsArray() || node.Count() <= static_cast<size_t>(most)) return OneOrMany(node);
  node.Error("too-large", fmt::format("this list has {} entries, and the limit is {}", node.Count(), most));
  return {};
}

void ReadLength(const JsonNode& node, double& value, double least) { ReadInto(node, value, least, kReach); }

void ReadPoint(const JsonNode& node, glm::dvec2& value) {
  if (!node) return;
  const std::vector<double> numbers = ReadNumbers(node, 2, "[x, z]", -kReach, kReach);
  value = {numbers[0], numbers[1]};
}

void ReadPoint(const JsonNode& node, glm::dvec3& value) {
  if (!node) return;
  const std::vector<double> numbers = ReadNumbers(node, 3, "[x, y, z]", -kReach, kReach);
  value = {numbers[0], numbers[1], numbers[2]};
}

void ReadSize(const JsonNode& node, glm::dvec2& value) {
  if (!node) return;
  const std::vector<double> numbers = ReadNumbers(node, 2, "[width, length]", kLeastLength, 2 * kReach);
  value = {numbers[0], numbers[1]};
}

std::vector<double> ReadNumbers(const JsonNode& node, size_t count, const char* form, double least,
                                double most) {
  std::vector<double> numbers(count, 1);
  if (!ExpectLength(node, count, count, fmt::format("this must be {} numbers, {}", count, form)))
    return numbers;
  for (size_t i = 0; i < count; ++i) ReadInto(node.At(i).Required(), numbers[i], least, most);
  return numbers;
}

Region ReadRegion(const JsonNode& node) {
  Region region;
  if ((node["rect"] ? 1 : 0) + (node["disc"] ? 1 : 0) + (node["path"] ? 1 : 0) > 1)
    node.Error("bad-value", R"(give only one of "rect", "disc" and "path")");
  if (node["rect"]) {
    const std::vector<double> sides = ReadNumbers(node["rect"], 4, "[x0, z0, x1, z1]", -kReach, kReach);
    const glm::dvec2 first(sides[0], sides[1]);
    const glm::dvec2 second(sides[2], sides[3]);
    region = {Region::kRect, {glm::min(first, second), glm::max(first, second)}};
  } else if (node["disc"]) {
    const std::vector<double> disc = ReadNumbers(node["disc"], 3, "[x, z, radius]", -kReach, kReach);
    if (disc[2] < 0) node["disc"].At(2).Error("out-of-range", "a radius cannot be negative");
    region = {Region::kPath, {{disc[0], disc[1]}}, disc[2]};
  } else if (node["path"]) {
    region = {Region::kPath, {}, node["width"].Required().Number(1, 0, kReach) / 2};
    for (const JsonNode& point : ListOf(node["path"], limits::kTownSteps))
      ReadPoint(point.Required(), region.points.emplace_back(0));
    if (node["path"].IsArray() && node["path"].Count() == 0)
      node["path"].Error("missing-value", "a path needs a point, [x, z]");
  }
  if (node["width"] && !node["path"]) node["width"].Warning("ignored-option", R"(only a "path" has a width)");
  ReadInto(node["ragged"], region.ragged, 0, 100);
  return region;
}

PictureNames::PictureNames(const JsonNode& folder) : folder_(folder.Text()) {
  WarnIfAbsolute(folder_, folder);
}

int PictureNames::Add(const JsonNode& node, bool is_cut_out) {
  if (!node) return painted::kNoPicture;
  const std::string name(node.Text());
  WarnIfAbsolute(name, node);
  const std::string reference = folder_.empty() || IsUrl(name) ? name : folder_ + '/' + name;
  const auto [entry, is_new] = numbers_.try_emplace(reference, static_cast<int>(list_.size()));
  if (is_new) list_.push_back({reference, node.place(), is_cut_out});
  return entry->second;
}

}  // namespace kiln::town
