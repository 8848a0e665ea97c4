#include "formats/world/direction.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <array>
#include <limits>
#include <set>
#include <utility>

#include "base/text.h"
#include "formats/document/bearing.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "formats/world/manifest.h"
#include "formats/world/range.h"

namespace kiln::terrain {
namespace {

constexpr double kLongestM = 1e7;

std::vector<JsonNode> ElementsUpTo(const JsonNode& list, int most) {
  if (std::cmp_less_equal(list.Count(), most)) return list.Elements();
  list.Error("too-large", fmt::format("it may have at most {} entries, and has {}", most, list.Count()));
  return {};
}

// Land may start off the map, but water and roads must lie on it.
glm::vec2 ReadWorldPlace(const JsonNode& node, bool on_map) {
  const double slack = on_map ? 0 : 0.5;
  const glm::dvec2 place = ReadVector(node.Required(), glm::dvec2(0.5));
  if (std::min(place.x, place.y) < -slack || std::max(place.x, place.y) > 1 + slack) {
    node.Error(
        "out-of-range",
        fmt::format("a place is two shares of the map's width, from {} to {}, and not metres or vertices",
                    0 - slack, 1 + slack));
  }
  return place;
}

// A feature has a place and a radius, or else a path and a width.
void ReadFootprint(const JsonNode& node, Feature& feature) {
  const Feature::Kind kind = feature.kind;
  const bool is_line = kind == Feature::kRiver || kind == Feature::kRoad || kind == Feature::kCanyon;
  const bool on_map = is_line || kind == Feature::kLake;
  if (node["path"] || is_line) {
    const JsonNode path = node["path"].Required();
    for (const JsonNode& point : ElementsUpTo(path, limits::kFeaturePoints))
      feature.path.push_back(ReadWorldPlace(point, on_map));
    const auto repeats = std::ranges::unique(feature.path);
    feature.path.erase(repeats.begin(), repeats.end());
    if (path && feature.path.size() < 2)
      path.Error("bad-value", "a path needs at least two different places");
  } else {
    feature.path = {ReadWorldPlace(node["at"], on_map)};
  }
  const JsonNode radius = node["radius_m"];
  const JsonNode width = node["width_m"];
  if (!radius && !width && kind != Feature::kRiver && kind != Feature::kRoad)
    (node["path"] ? width : radius).Required();
  const float fallback = kind == Feature::kRoad ? 6 : 0;
  feature.radius_m =
      radius ? ReadFloat(radius, 1, 0.01, kLongestM) : ReadFloat(width, fallback, 0.01, kLongestM) / 2;
}

float ReadLandElevation(const JsonNode& node, const World& world) {
  const double sea = world.site.sea_level_m;
  const float height = ReadFloat(node.Required(), NAN, -kMaxElevationM, kMaxElevationM);
  if (height <= sea) {
    node.Error("impossible-feature",
               fmt::format("{} m is not above the sea, which is at {} m; raise it, or make this a bay",
                           height, sea));
  } else if (height > world.elevations.max || height < world.elevations.min) {
    node.Error("impossible-feature", fmt::format("{} m is outside the world's {} to {} m; widen elevation_m",
                                                 height, world.elevations.min, world.elevations.max));
  }
  return height;
}

void CheckBed(const JsonNode& depth, float bed_m, double lowest_m) {
  if (!depth || !(bed_m <= lowest_m)) return;
  depth.Error(
      "impossible-feature",
      fmt::format("its bed would be at {} m, and must be above {} m; make it shallower", bed_m, lowest_m));
}

void ReadFeatureHeights(const JsonNode& node, const World& world, Feature& feature) {
  const auto sea = static_cast<float>(world.site.sea_level_m);
  const auto depth = [&](float fallback) {
    return ReadFloat(node["depth_m"], fallback, 0.01, kMaxElevationM);
  };
  switch (feature.kind) {
    case Feature::kHills:
      feature.height_m = ReadFloat(node["height_m"].Required(), 1, 0.01, kMaxElevationM);
      break;
    case Feature::kLake:
      feature.height_m = ReadLandElevation(node["level_m"], world);
      // A bed below the sea would be taken for the sea.
      feature.depth_m = depth(std::min(feature.radius_m / 20, 0.9F * (feature.height_m - sea)));
      CheckBed(node["depth_m"], feature.height_m - feature.depth_m,
               std::max<double>(sea, world.elevations.min));
      break;
    case Feature::kBay:
      feature.depth_m = depth(feature.radius_m / 40);
      CheckBed(node["depth_m"], sea - feature.depth_m, world.elevations.min);
      break;
    case Feature::kCanyon:
      feature.depth_m = depth(feature.radius_m / 2);
      break;
    case Feature::kRoad:
      feature.max_grade = ReadFloat(node["max_grade"], feature.max_grade, 0.001, 1);
      feature.max_cut_m = ReadFloat(node["max_cut_m"], 0, 0.01, 1000);
      feature.max_bridge_m = ReadFloat(node["max_bridge_m"], feature.max_bridge_m, 0, kLongestM);
      break;
    case Feature::kRiver:
      break;
    default:
      feature.height_m = ReadLandElevation(node["height_m"], world);
  }
}

std::optional<Feature> ReadFeature(const JsonNode& node, const World& world) {
  constexpr std::array kNames = {"range",   "hills", "plateau", "bay",   "island",
                                 "volcano", "lake",  "canyon",  "river", "road"};
  const std::optional<int> kind = ReadChoice(node["kind"].Required(), kNames);
  if (!kind) return std::nullopt;
  Feature feature{.kind = static_cast<Feature::Kind>(*kind),
                  .name = std::string(node["name"].Text()),
                  .pointer = node.pointer()};
  ReadFootprint(node, feature);
  ReadFeatureHeights(node, world, feature);
  node.WarnOfUnreadKeys();
  return feature;
}

MaskFile ReadMaskFile(const JsonNode& node) { return {std::string(ReadPath(node)), node.pointer()}; }

Band ReadBand(const JsonNode& node, std::string_view above, std::string_view below, double min, double max) {
  Band band;
  ReadRange(node, above, below, min, max, std::numeric_limits<double>::denorm_min(), band.above, band.below);
  return band;
}

Rule ReadRule(const JsonNode& node) {
  Rule rule{.height_m = ReadBand(node, "above_m", "below_m", -kMaxElevationM, kMaxElevationM),
            .slope = ReadBand(node, "above_slope", "below_slope", 0, 10),
            .flow = ReadBand(node, "above_flow", "below_flow", 0, 1),
            .wetness = ReadBand(node, "above_wetness", "below_wetness", 0, 1),
            .shore_m = ReadBand(node, "inland_m", "shore_m", -kLongestM, kLongestM),
            .aspect = ReadBearing(node["aspect"]),
            .mask = ReadMaskFile(node["mask"])};
  ReadInto(node["patches"], rule.patches, 0, 1);
  ReadInto(node["parcels"], rule.parcels, 0, 1);
  ReadInto(node["patch_size_m"], rule.patch_size_m, 0.01, kLongestM);
  ReadInto(node["softness"], rule.softness, 0, 100);
  ReadInto(node["strength"], rule.strength, 0, 1);
  return rule;
}

// The name ends a file's, so it must differ from those `taken` on a system that ignores case.
std::string ReadLayerName(const JsonNode& node, std::set<std::string>& taken) {
  std::string name(absl::StripAsciiWhitespace(std::string(node.Required().Text())));
  if (!node.IsText()) return name;
  if (!IsPortableFileName(name) || name.size() > 40) {
    node.Error("bad-name",
               fmt::format(R"("{}" cannot end a file's name; give 1 to 40 bytes, with no dot first )"
                           R"(and none of /\:*?"<>|)",
                           Printable(name, 60)));
  } else if (!taken.insert(absl::AsciiStrToLower(name)).second) {
    node.Error("bad-name",
               fmt::format(R"(another of the world's files is named "{}"; rename this one)", name));
  }
  return name;
}

void ReadPaint(const JsonNode& list, std::vector<Paint>& paint) {
  std::set<std::string> taken = {"roads", "color", "normal"};
  for (const char* name : kBuiltInMaps) taken.insert(absl::AsciiStrToLower(name));
  for (const JsonNode& node : ElementsUpTo(list, limits::kPaintLayers)) {
    Paint& entry =
        paint.emplace_back(Paint{.name = ReadLayerName(node["name"], taken), .rule = ReadRule(node)});
    ReadInto(node["color"], entry.color);
    ReadInto(node["on_roads"], entry.rule.on_roads);
    node.WarnOfUnreadKeys();
  }
}

void ReadScatter(const JsonNode& list, std::vector<Scatter>& scatter) {
  std::set<std::string> taken;
  for (const JsonNode& node : ElementsUpTo(list, limits::kPaintLayers)) {
    Scatter& entry = scatter.emplace_back(Scatter{
        .name = ReadLayerName(node["name"], taken), .pointer = node.pointer(), .rule = ReadRule(node)});
    ReadInto(node["spacing_m"], entry.spacing_m, 0.01, kLongestM);
    node.WarnOfUnreadKeys();
  }
}

}  // namespace

std::vector<MaskFile> Direction::Masks() const {
  std::vector<MaskFile> masks = {uplift, hardness, rain, spare};
  for (const Paint& entry : paint) masks.push_back(entry.rule.mask);
  for (const Scatter& entry : scatter) masks.push_back(entry.rule.mask);
  std::erase_if(masks, [](const MaskFile& mask) { return mask.path.empty(); });
  return masks;
}

void ReadDirection(const JsonNode& root, World& world) {
  Direction& direction = world.direction;
  for (const JsonNode& node : ElementsUpTo(root["features"], limits::kFeatures)) {
    if (std::optional<Feature> feature = ReadFeature(node, world))
      direction.features.push_back(*std::move(feature));
  }
  const JsonNode masks = root["masks"];
  direction.uplift = ReadMaskFile(masks["uplift"]);
  direction.hardness = ReadMaskFile(masks["hardness"]);
  direction.rain = ReadMaskFile(masks["rain"]);
  direction.spare = ReadMaskFile(masks["spare"]);
  masks.WarnOfUnreadKeys();
  ReadPaint(root["paint"], direction.paint);
  ReadScatter(root["scatter"], direction.scatter);
}

}  // namespace kiln::terrain
