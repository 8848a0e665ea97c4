#include "formats/sheet/options.h"

#include <fmt/core.h>
#include <glm/vector_relational.hpp>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/document/json_writer.h"
#include "formats/limits.h"
#include "formats/sprite/views.h"

namespace kiln {
namespace {

constexpr int kTileTexels = 32;

std::vector<Rgba> ReadGlow(const JsonNode& list) {
  std::vector<Rgba> colors;
  for (const JsonNode& node : OneOrMany(list)) {
    if (const std::optional<Rgba> color = ReadHexLevels(node.Required())) colors.push_back(*color);
  }
  return colors;
}

std::vector<std::string> ReadWith(const JsonNode& list) {
  std::vector<std::string> names;
  for (const JsonNode& node : OneOrMany(list)) {
    const std::string_view name = node.Required().Text("?");
    const std::string why_not = node.IsText() ? WhyNotSheetName(name) : "";
    if (!why_not.empty()) node.Error("bad-value", why_not);
    if (why_not.empty()) names.emplace_back(name);
  }
  return names;
}

glm::ivec2 ReadAnchor(const JsonNode& node) {
  if (!ExpectLength(node, 2, 2, "an anchor is [x, y], in pixels from a frame's top left")) return {0, 0};
  return {node.At(0).Required().Integer(0, limits::kPictureSide).value_or(0),
          node.At(1).Required().Integer(0, limits::kPictureSide).value_or(0)};
}

std::optional<glm::dvec2> ReadHeightRange(const JsonNode& node) {
  constexpr double kFarthest = 1024;
  if (!node || !ExpectLength(node, 2, 2, "heights are [least, greatest], in tiles above the anchor"))
    return std::nullopt;
  const double least = node.At(0).Required().Number(0, -kFarthest, kFarthest);
  return glm::dvec2(least, node.At(1).Required().Number(least, least, kFarthest));
}

SheetOptions WithFormatDefaults(const GivenOptions& given) {
  const glm::ivec2 size(given.w.value_or(1), given.h.value_or(1));
  const Plane plane = given.plane.value_or(Plane::kBillboard);
  return {.frames = given.frames.value_or(1),
          .fps = given.fps.value_or(SheetOptions().fps),
          .size = size,
          .anchor = given.anchor.value_or(size / 2),
          .loop = given.loop.value_or(false),
          .emissive = given.emissive.value_or(0),
          .is_self_lit = given.is_self_lit.value_or(false),
          .plane = plane,
          .rows = given.facings.value_or(given.rows.value_or(1)),
          .has_facings = given.facings.has_value(),
          .projection = given.projection,
          .heights = given.heights,
          .glow = given.glow,
          .nudge = given.nudge.value_or(DefaultNudge(plane)),
          .mount = given.mount,
          .with = given.with.value_or(std::vector<std::string>()),
          .radius = given.radius};
}

template <typename Value>
void Default(std::optional<Value>& option, Value value) {
  if (!option) option = value;
}

void AddZoneDefaults(std::string_view name, GivenOptions& given) {
  const bool is_air = name.ends_with("_air") || name.ends_with("_air_r2");
  Default(given.radius, name.ends_with("_r2") || name.ends_with("_r2_air") ? 2 : 1);
  Default(given.mount, Mount::kGround);
  Default(given.plane, is_air ? Plane::kBillboard : Plane::kGround);
  if (!is_air) return;
  // The upright part spawns at the zone's centre. A frame too short to reach it stands on the front edge.
  const int to_front = (2 * *given.radius + 1) * kTileTexels / 2;
  Default(given.anchor, {*given.w / 2, *given.h > to_front ? *given.h - to_front : *given.h - 1});
  Default(given.nudge, *given.radius + 1.0);
}

}  // namespace

void ReadOptions(const JsonNode& node, GivenOptions& given) {
  ReadInto(node["frames"], given.frames, 1, limits::kSheetFrames);
  ReadInto(node["w"], given.w, 1, limits::kSheetFrameSide);
  ReadInto(node["h"], given.h, 1, limits::kSheetFrameSide);
  ReadInto(node["rows"], given.rows, 1, 2);
  ReadInto(node["facings"], given.facings, 1, limits::kSheetFacings);
  if (node["rows"] && node["facings"])
    node["rows"].Error("bad-value", R"(a sheet with "facings" has a row for each; leave this out)");
  const Projection projection = ReadProjection(node);
  if (node["projection"] || node["tile_w"] || node["yaw"]) given.projection = projection;
  if (node["heights"]) given.heights = ReadHeightRange(node["heights"]);
  ReadInto(node["radius"], given.radius, 0, 64);
  ReadInto(node["fps"], given.fps, limits::kLeastSheetFps, limits::kFps);
  ReadInto(node["emissive"], given.emissive, 0, 4);
  ReadInto(node["nudge"], given.nudge, -kFarthestNudge, kFarthestNudge);
  if (node["anchor"]) given.anchor = ReadAnchor(node["anchor"]);
  if (node["loop"]) given.loop = node["loop"].Bool(false);
  if (node["self_lit"]) given.is_self_lit = node["self_lit"].Bool(false);
  if (const auto plane = ReadChoice(node["plane"], kPlaneNames)) given.plane = static_cast<Plane>(*plane);
  if (const auto mount = ReadChoice(node["mount"], kMountNames)) given.mount = static_cast<Mount>(*mount);
  if (node["glow"]) given.glow = ReadGlow(node["glow"]);
  if (node["with"]) given.with = ReadWith(node["with"]);
  node.WarnOfUnreadKeys();
}

SheetOptions CompleteOptions(const std::string& name, const GivenOptions& given) {
  GivenOptions all = given;
  const std::string prefix = name.substr(0, name.find('_') + 1);
  Default(all.loop, prefix == "proj_" || prefix == "zone_" || prefix == "state_");
  if (prefix == "proj_") Default(all.mount, Mount::kHand);
  if (prefix == "hit_") Default(all.mount, Mount::kBody);
  if (prefix == "zone_") AddZoneDefaults(name, all);
  if (prefix == "state_") {
    Default(all.mount, Mount::kFeet);
    Default(all.anchor, {*all.w / 2, *all.h - 1});
  }
  return WithFormatDefaults(all);
}

std::optional<SheetOptions> ReadSheetOptions(const JsonNode& node, Problems& problems) {
  GivenOptions given;
  ReadOptions(node, given);
  for (const char* key : {"frames", "fps", "w", "h"}) node[key].Required();
  if (!given.frames || !given.w || !given.h) return std::nullopt;
  SheetOptions options = WithFormatDefaults(given);
  if (options.heights && !options.projection)
    node["heights"].Error("missing-value",
                          R"(heights hold only in one view, so the sheet needs its "projection")");
  CheckOptions("", options, node.place(), problems);
  return options;
}

void CheckOptions(const std::string& name, const SheetOptions& options, const Place& place,
                  Problems& problems) {
  // With no name, the place is the options' own object.
  const auto error = [&](ProblemCode code, const std::string& key, const std::string& message) {
    name.empty() ? problems.Error(code, {place.file, place.where + '/' + key}, message)
                 : problems.Error(code, place, fmt::format("{}: {}", name, message));
  };
  const glm::ivec2 size = options.size;
  if (options.turns() && size.x != size.y) {
    error("not-square", "rows",
          fmt::format("frames that turn must be square, and these are {}x{}; pad them, or keep one row",
                      size.x, size.y));
  }
  if (glm::any(glm::greaterThan(options.anchor, size))) {
    error("out-of-range", "anchor",
          fmt::format("the anchor [{}, {}] lies outside the {}x{} frame", options.anchor.x, options.anchor.y,
                      size.x, size.y));
  }
  const int64_t width = int64_t{options.frames} * size.x;
  if (std::max<int64_t>(width, size.y * options.rows) > limits::kPictureSide ||
      width * size.y * options.rows > limits::kPictureTexels || options.frames > limits::kSheetFrames ||
      std::max(size.x, size.y) > limits::kSheetFrameSide) {
    error("too-large", "frames",
          fmt::format("{} of {}x{} would pass a sheet's limits: {} frames, {} pixels a side for each, and {} "
                      "across and {} in all; use fewer or smaller ones",
                      CountOf(options.frames, "frame"), size.x, size.y, limits::kSheetFrames,
                      limits::kSheetFrameSide, limits::kPictureSide, limits::kPictureTexels));
  }
}

std::string OptionsText(const SheetOptions& options) {
  JsonValue json = JsonValue::Object({{"frames", options.frames},
                                      {"fps", options.fps},
                                      {"w", options.size.x},
                                      {"h", options.size.y},
                                      {"anchor", JsonValue::Array({options.anchor.x, options.anchor.y})},
                                      {"loop", options.loop},
                                      {"emissive", options.emissive},
                                      {"plane", kPlaneNames[static_cast<int>(options.plane)]},
                                      {options.has_facings ? "facings" : "rows", options.rows},
                                      {"nudge", options.nudge}});
  if (options.is_self_lit) json.Set("self_lit", true);
  if (options.mount) json.Set("mount", kMountNames[static_cast<int>(*options.mount)]);
  if (options.radius) json.Set("radius", *options.radius);
  if (options.projection) WriteProjection(*options.projection, json);
  if (options.heights) json.Set("heights", JsonValue::Array({options.heights->x, options.heights->y}));
  if (!options.with.empty()) json.Set("with", JsonValue::ArrayOf(options.with));
  if (options.glow) json.Set("glow", JsonValue::ArrayOf(*options.glow, HexOf));
  return json.Text();
}

std::vector<std::string> AirNamesOf(const std::string& name) {
  if (!name.starts_with("zone_") || name.ends_with("_air") || name.ends_with("_air_r2")) return {};
  if (!name.ends_with("_r2")) return {name + "_air"};
  return {name + "_air", name.substr(0, name.size() - 3) + "_air_r2"};
}

std::string WhyNotSheetName(std::string_view name) {
  constexpr size_t kLongest = 200;
  const char* reason = nullptr;
  if (name.empty() || name.size() > kLongest) {
    reason = "it needs from 1 to 200 bytes";
  } else if (!IsPortableFileName(name)) {
    reason =
        "it is also a file's name, so it may not start with a dot, or hold / \\ : * ? \" < > | or a control "
        "character";
  } else if (AsciiLower(name) == "vfx") {
    reason = "vfx.json is the index";
  }
  return reason == nullptr ? "" : fmt::format("\"{}\" cannot name a sheet: {}", Printable(name, 100), reason);
}

std::string HexOf(Rgba color) { return fmt::format("#{:06x}", KeyOfColor(color)); }

std::set<uint32_t> ColorsIn(const Image& picture) {
  std::set<uint32_t> colors;
  Rgba last;
  for (const Rgba texel : picture.cells) {
    if (texel.a > 0 && texel != last) colors.insert(KeyOfColor(last = texel));
  }
  return colors;
}

}  // namespace kiln
