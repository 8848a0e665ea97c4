#include "formats/town/values.h"

#include <glm/common.hpp>
#include <glm/vec4.hpp>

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

void ReadSize(const JsonNode& node, glm::dvec2& value) {
  ReadNumbers(node, value, "[width, length]", kLeastLength, 2 * kReach);
}

Region ReadRegion(const JsonNode& node) {
  Region region;
  if ((node["rect"] ? 1 : 0) + (node["disc"] ? 1 : 0) + (node["path"] ? 1 : 0) > 1)
    node.Error("bad-value", R"(give only one of "rect", "disc" and "path")");
  if (node["rect"]) {
    glm::dvec4 sides(0);
    ReadNumbers(node["rect"], sides, "[x0, z0, x1, z1]");
    const glm::dvec2 first(sides[0], sides[1]);
    const glm::dvec2 second(sides[2], sides[3]);
    region = {Region::kRect, {glm::min(first, second), glm::max(first, second)}};
  } else if (node["disc"]) {
    glm::dvec3 disc(0);
    ReadNumbers(node["disc"], disc, "[x, z, radius]");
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
