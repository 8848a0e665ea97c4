#include "formats/scene/scene_file.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <map>

#include "base/numbers.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/bearing.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "formats/model/outline.h"
#include "formats/references.h"

namespace kiln::scene {
namespace {

constexpr double kLongestSeconds = 1e6;
constexpr size_t kMaxLayers = 64;
constexpr size_t kMaxPathPoints = 1000;

glm::dvec3 ReadPoint(const JsonNode& node, double default_z) {
  glm::dvec3 point(0, 0, default_z);
  if (!ExpectLength(node, 2, 3, "a point is [x, y] or [x, y, z], in tiles")) return point;
  for (int i = 0; i < static_cast<int>(node.Count()); ++i) {
    point[i] = node.At(i).Required().Number(0, -limits::kSceneReach, limits::kSceneReach);
  }
  return point;
}

Hours ReadHours(const JsonNode& node) {
  std::array<double, 2> unchecked{};
  node.ReadNumbers(unchecked);
  if (!node.IsArray()) return {};
  return {node.At(0).Number(0, 0, 24), node.At(1).Number(24, 0, 24)};
}

// Reads all of a route but "at", which may list many places.
Route ReadMotion(const JsonNode& node, double default_z, Route::Repeat default_repeat) {
  const JsonNode path = node["path"];
  Route route{
      .points = {{0, 0, default_z}},
      .circle = node["circle"].Number(0, 0, limits::kSceneReach),
      .seconds = node["seconds"].Number(Route().seconds, 0.01, kLongestSeconds),
      .start_seconds = node["start"].Number(0, -kLongestSeconds, kLongestSeconds),
      .repeat = static_cast<Route::Repeat>(ReadChoice(node["repeat"], std::array{"loop", "bounce", "once"})
                                               .value_or(path ? default_repeat : Route::kLoop)),
      .smooth = node["smooth"].Bool(true)};
  if (!path) return route;
  if (node["at"] || node["circle"] || node.Has("marks")) {
    path.Error("bad-value", R"(a path says where it is; remove it, or remove "at", "circle" and "marks")");
  } else if (path.Count() == 0 || path.Count() > kMaxPathPoints) {
    path.Error("bad-value", fmt::format("a path has from 1 to {} points", kMaxPathPoints));
  } else {
    route.points.clear();
    for (const JsonNode& point : path.Elements()) route.points.push_back(ReadPoint(point, default_z));
  }
  return route;
}

Route ReadRoute(const JsonNode& node, double default_z, Route::Repeat default_repeat) {
  Route route = ReadMotion(node, default_z, default_repeat);
  if (node["at"]) route.points = {ReadPoint(node["at"], default_z)};
  return route;
}

std::vector<Lamp> ReadLamps(const JsonNode& list) {
  std::vector<Lamp> lamps;
  for (const JsonNode& node : OneOrMany(list)) {
    if (std::ssize(lamps) > limits::kSceneLights) break;
    const Lamp defaults;
    lamps.push_back({.route = ReadRoute(node, /*default_z=*/1, Route::kLoop),
                     .color = ReadColor(node["color"], defaults.color),
                     .intensity = ReadFloat(node["intensity"], defaults.intensity, 0, 1000),
                     .range = ReadFloat(node["range"], defaults.range, 0.1, 100),
                     .flicker = ReadFloat(node["flicker"], defaults.flicker, 0, 1),
                     .glow = ReadFloat(node["glow"], defaults.glow, 0, 100),
                     .size = ReadFloat(node["size"], defaults.size, 0, 100),
                     .shadows = node["shadows"].Bool(defaults.shadows),
                     .lit = ReadHours(node["lit"])});
    node.WarnOfUnreadKeys();
  }
  return lamps;
}

// A sprite's may also be a point's initials.
std::optional<double> ReadSpriteBearing(const JsonNode& node) {
  if (node.IsNumber()) return ReadBearing(node);
  const std::array<std::string_view, 8> initials = {"n", "ne", "e", "se", "s", "sw", "w", "nw"};
  for (const std::string_view name : initials) node.Trace({.kind = "choice", .value = name});
  const auto* found = std::ranges::find(initials, AsciiLower(node.Text()));
  return found != initials.end() ? 45.0 * static_cast<double>(found - initials.begin()) : ReadBearing(node);
}

void ReadFlip(const JsonNode& node, FigureName& name) {
  const std::array axes = {&name.flip.diagonal, &name.flip.horizontal, &name.flip.vertical};
  for (const JsonNode& element : OneOrMany(node)) {
    if (const auto axis = ReadChoice(element, std::array{"diagonal", "horizontal", "vertical"}))
      *axes[*axis] = true;
  }
  name.flip_place = node.place();
}

SheetCue ReadCue(const JsonNode& node, int sheet) {
  const auto has_height = [](const JsonNode& point) { return point.IsArray() && point.Count() == 3; };
  const SheetCue cue{
      .sheet = sheet,
      .route = ReadRoute(node, 0, Route::kOnce),
      .has_height = has_height(node["at"]) || std::ranges::any_of(node["path"].Elements(), has_height),
      .bearing = ReadSpriteBearing(node["facing"]),
      .scale = node["scale"].Integer(1, 1, 16),
      .delay_seconds = node["delay"].Number(0, -kLongestSeconds, kLongestSeconds),
      .lasts_seconds = node["lasts"].Number(0, 0.01, kLongestSeconds),
      .every_seconds = node["every"].Number(0, 0.01, kLongestSeconds)};
  node.WarnOfUnreadKeys();
  return cue;
}

class Reader {
 public:
  SceneFile Read(const JsonNode& root, size_t max_ground_layers) {
    root["version"].Integer(1, 1);
    file_.folder = ReadPath(root["folder"]);
    file_.folder_place = root["folder"].place();
    WarnIfAbsolute(file_.folder, root["folder"]);
    file_.sheet_folder = ReadPath(root["sheet_folder"]);
    WarnIfAbsolute(file_.sheet_folder, root["sheet_folder"]);
    ReadLook(root);
    ReadMap(root);
    const bool has_too_much_ground = root["ground"].IsArray() && root["ground"].Count() > max_ground_layers;
    if (has_too_much_ground) {
      root["ground"].Error("too-large", fmt::format("the limit is {} layers", max_ground_layers));
    } else {
      for (const JsonNode& layer : OneOrMany(root["ground"])) ReadLayer(layer);
    }
    scene_.lamps = ReadLamps(root["lights"]);
    lamps_ = std::ssize(scene_.lamps);
    scene_.cues = ReadCues(root["sheets"]);
    cues_ = std::ssize(scene_.cues);
    for (const JsonNode& entry : OneOrMany(root["sprites"])) ReadEntry(entry);
    if (lamps_ > limits::kSceneLights) {
      root["lights"].Error("too-large",
                           fmt::format("with those on sprites, it has over {} lights", limits::kSceneLights));
    }
    if (cues_ > limits::kSceneSheets)
      root["sheets"].Error(
          "too-large", fmt::format("with those on sprites, it spawns over {} sheets", limits::kSceneSheets));
    if (file_.figures.empty() && !has_too_much_ground)
      root["sprites"].Error("missing-value", R"(it has no sprite and no ground; add "sprites" or "ground")");
    ReadCamera(root["camera"]);
    root.WarnOfUnreadKeys();
    return std::move(file_);
  }

 private:
  void ReadLook(const JsonNode& root) {
    scene_.title = Printable(root["title"].Text(), 200);
    scene_.hour = root["time"].Number(scene_.hour, 0, 24);
    const JsonNode sun = root["sun"];
    scene_.sun = {sun["noon_height"].Number(scene_.sun.noon_degrees, 10, 90),
                  sun["turn"].Number(0, -360, 360)};
    scene_.sunlight = ReadFloat(sun["intensity"], 1, 0, 100);
    sun.WarnOfUnreadKeys();
    scene_.skylight = ReadFloat(root["skylight"], 1, 0, 100);
    scene_.spill = ReadFloat(root["spill"], 0, 0, 1);
    scene_.outline = ReadFloat(root["outline"], scene_.outline, 0, 1);
    scene_.background = ReadColor(root["background"], scene_.background);
  }

  // A camera that is given no place looks at the middle of the map and the sprites.
  void ReadCamera(const JsonNode& node) {
    scene_.camera = ReadRoute(node, 0, Route::kOnce);
    node.WarnOfUnreadKeys();
    if (node["at"] || node["path"]) return;
    std::vector<glm::dvec3> points;
    for (size_t y = 0; y < scene_.map.size(); ++y) {
      for (const double x : {0.0, static_cast<double>(scene_.map[y].size()) - 1}) {
        points.push_back(glm::dvec3(scene_.map_origin, 0) + glm::dvec3(x, y, 0));
      }
    }
    for (const Placement& placement : scene_.placements) points.push_back(placement.route.points.front());
    if (points.empty()) return;
    glm::dvec3 low = points.front();
    glm::dvec3 high = low;
    for (const glm::dvec3& point : points) {
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
    scene_.camera.points = {(low + high) / 2.0};
  }

  void ReadMap(const JsonNode& root) {
    if (root["map_origin"]) {
      const glm::dvec3 origin = ReadPoint(root["map_origin"], 0);
      scene_.map_origin = origin;
      if (origin != glm::dvec3(scene_.map_origin, 0))
        root["map_origin"].Error("bad-value", "it must be two whole numbers");
    }
    for (const JsonNode& row : root["map"].Elements()) {
      scene_.map.push_back(ReadAscii(row.Required()));
      if (std::max(scene_.map.size(), scene_.map.back().size()) <= limits::kSceneReach) continue;
      return row.Error("too-large", fmt::format("a map may have {} cells a side", limits::kSceneReach));
    }
    for (const std::string& row : scene_.map) {
      for (const char mark : row) ++marks_on_map_[mark];
    }
  }

  static std::string ReadAscii(const JsonNode& node) {
    const std::string_view text = node.Text();
    if (std::ranges::all_of(text, [](char mark) { return mark >= ' ' && mark <= '~'; }))
      return std::string(text);
    node.Error("bad-value", "each cell is one plain ASCII character; replace tabs, accents and symbols");
    return "";
  }

  std::string ReadMarks(const JsonNode& node) const {
    std::string marks = ReadAscii(node);
    if (node && marks.empty()) node.Error("bad-value", "it must hold a character of the map");
    if (!marks.empty() && std::ranges::none_of(marks, [&](char mark) { return marks_on_map_[mark] > 0; })) {
      node.Warning("unused-marks", "the map has none of these characters, so this is nowhere");
    }
    return marks;
  }

  int AddFigure(FigureName name) {
    std::string key =
        fmt::format("{}\n{}\n{} {} {}", name.sprite, name.clip, name.color.r, name.color.g, name.color.b);
    key += fmt::format(" {} {} {}", name.flip.diagonal, name.flip.horizontal, name.flip.vertical);
    for (const std::string& worn : name.wears) key += '\n' + worn;
    for (const auto& [tint, color, ramp] : name.tints)
      key += fmt::format("\n{} {} {} {}", tint, color.r, color.g, color.b);
    const auto [entry, is_new] = known_.try_emplace(key, file_.figures.size());
    if (is_new) file_.figures.push_back(std::move(name));
    return entry->second;
  }

  static FigureName ReadFigureName(const JsonNode& sprite, const std::optional<JsonNode>& clip) {
    if (sprite.Required() && sprite.Text("?").empty())
      sprite.Error("bad-value", "it must name a sprite's folder");
    WarnIfAbsolute(sprite.Text(), sprite);
    return {.sprite = std::string(ReadPath(sprite)),
            .clip = std::string(clip ? clip->Text() : ""),
            .place = sprite.place(),
            .clip_place = clip.value_or(sprite).place()};
  }

  int ReadGroundFigure(const JsonNode& node) {
    FigureName name = ReadFigureName(node["sprite"], node["clip"]);
    ReadFlip(node["flip"], name);
    return AddFigure(std::move(name));
  }

  int ReadDressedFigure(const JsonNode& node) {
    FigureName name = ReadFigureName(node["sprite"], node["clip"]);
    for (const JsonNode& worn : OneOrMany(node["wear"])) name.wears.emplace_back(worn.Required().Text());
    for (const JsonNode& color : node["tint"].Members())
      ReadInto(color.Required(), name.tints.emplace_back(SpriteTint{std::string(color.key())}).color);
    name.wear_place = node["wear"].place();
    name.tint_place = node["tint"].place();
    ReadFlip(node["flip"], name);
    return AddFigure(std::move(name));
  }

  void ReadLayer(const JsonNode& node) {
    if (!node.IsObject()) {
      scene_.ground.push_back({AddFigure(ReadFigureName(node, std::nullopt))});
      return;
    }
    const JsonNode sprite = node["sprite"];
    node.AllowKey("clip");
    if (node["color"] && sprite)
      node["color"].Error("bad-value", R"(a layer has a "sprite" or a "color", not both)");
    scene_.ground.push_back({.figure = node["color"] ? AddFigure({.color = ReadColor(node["color"], {})})
                                                     : ReadGroundFigure(node),
                             .marks = ReadMarks(node["marks"]),
                             .ragged = ReadFloat(node["ragged"], 0, 0, 1),
                             .z = node["z"].Number(0, -limits::kSceneReach, limits::kSceneReach),
                             .bearing = ReadSpriteBearing(node["facing"])});
    node.WarnOfUnreadKeys();
  }

  int ReadSheetName(const JsonNode& node) {
    if (node.Required() && node.Text("?").empty()) node.Error("bad-value", "it must name a sheet");
    const auto [entry, is_new] = known_sheets_.try_emplace(std::string(node.Text()), file_.sheets.size());
    if (is_new) file_.sheets.push_back({entry->first, node.place()});
    return entry->second;
  }

  std::vector<SheetCue> ReadCues(const JsonNode& list) {
    std::vector<SheetCue> cues;
    for (const JsonNode& node : OneOrMany(list)) {
      if (std::ssize(cues) > limits::kSceneSheets) break;
      cues.push_back(node.IsObject() ? ReadCue(node, ReadSheetName(node["sheet"]))
                                     : SheetCue{ReadSheetName(node)});
    }
    return cues;
  }

  Placement ReadPlacement(const JsonNode& node) {
    Placement placement{.figure = ReadDressedFigure(node),
                        .route = ReadMotion(node, 0, Route::kLoop),
                        .bearing = ReadSpriteBearing(node["facing"]),
                        .variant = node["variant"].Integer(0, INT16_MAX),
                        .spin_seconds = node["spin"].Number(0, 0.01, kLongestSeconds),
                        .clip_speed = node["clip_speed"].Number(1, -100, 100),
                        .clip_start_seconds = node["clip_start"].Number(0, -kLongestSeconds, kLongestSeconds),
                        .bare = node["bare"].Bool(false),
                        .shadow = node["shadow"].Bool(true),
                        .reveal = node["reveal"].Number(0, 0, limits::kSceneReach),
                        .lit = ReadHours(node["lit"]),
                        .lamps = ReadLamps(node["lights"]),
                        .cues = ReadCues(node["sheets"])};
    const auto require = [&](Requirement::Kind kind, const char* key) {
      file_.requirements.push_back(
          {kind, placement.figure, placement.variant.value_or(0), node[key].place()});
    };
    if (placement.variant) require(Requirement::kVariant, "variant");
    if (placement.bearing.value_or(180) != 180) require(Requirement::kFacing, "facing");
    if (placement.bare) require(Requirement::kTwin, "bare");
    return placement;
  }

  // Returns the places that "at" and "marks" give. It stops soon after passing the limit on placements.
  std::vector<glm::dvec3> ReadPlaces(const JsonNode& node) const {
    std::vector<glm::dvec3> places;
    const JsonNode at = node["at"];
    if (at.IsArray() && at.At(0).IsArray()) {
      for (const JsonNode& point : at.Elements()) places.push_back(ReadPoint(point, 0));
    } else if (at) {
      places.push_back(ReadPoint(at, 0));
    }
    const std::string marks = ReadMarks(node["marks"]);
    for (size_t y = 0; y < scene_.map.size() && std::ssize(places) <= limits::kScenePlacements; ++y) {
      const std::string& row = scene_.map[y];
      for (size_t x = row.find_first_of(marks); x != std::string::npos; x = row.find_first_of(marks, x + 1)) {
        places.emplace_back(glm::ivec2(x, y) + scene_.map_origin, 0);
      }
    }
    return places;
  }

  void ReadEntry(const JsonNode& node) {
    if (std::ssize(scene_.placements) > limits::kScenePlacements || HasTooMuch()) return;
    const Placement model = ReadPlacement(node);
    const double chance = node["chance"].Number(1, 0, 1);
    const double scatter = node["scatter"].Number(0, 0, 100);
    if (!node["at"] && !node["marks"]) Add(model);
    for (const glm::dvec3& place : ReadPlaces(node)) {
      // The draws depend only on the place and the name, so that editing one entry moves nothing else.
      const auto random = [&, salt = SaltOf(node["sprite"].Text())](uint32_t draw) {
        return ShareOfPlace(static_cast<int>(place.x * 16), static_cast<int>(place.y * 16), salt + draw);
      };
      if (random(0) >= chance || HasTooMuch()) continue;
      Placement placement = model;
      placement.route.points = {place + glm::dvec3(2 * random(1) - 1, 2 * random(2) - 1, 0) * scatter};
      Add(std::move(placement));
    }
    if (std::ssize(scene_.placements) > limits::kScenePlacements) {
      node.Error("too-large",
                 fmt::format("this brings the scene to over {} sprites", limits::kScenePlacements));
    }
    node.WarnOfUnreadKeys();
  }

  static uint32_t SaltOf(std::string_view name) {
    uint32_t salt = 0;
    for (const unsigned char letter : name) salt = HashOfPlace(letter, 0, salt);
    return salt;
  }

  bool HasTooMuch() const { return lamps_ > limits::kSceneLights || cues_ > limits::kSceneSheets; }

  void Add(Placement placement) {
    cues_ += std::ssize(placement.cues);
    lamps_ += std::ssize(placement.lamps);
    scene_.placements.push_back(std::move(placement));
  }

  SceneFile file_;
  Scene& scene_ = file_.scene;
  std::map<std::string, int> known_;
  std::array<int, 128> marks_on_map_{};
  std::map<std::string, int> known_sheets_;
  int64_t lamps_ = 0;
  int64_t cues_ = 0;
};

}  // namespace

std::optional<SceneFile> ReadSceneFile(std::string_view bytes, const std::string& file, Problems& problems) {
  const bool is_model = HasModelExtension(file);
  const auto document = is_model ? nullptr : JsonDocument::Parse(bytes, file, problems);
  const auto lists_models = [](const JsonNode& root) {
    return root.IsObject() && root["sprites"].IsArray() && root["sprites"].At(0).Has("model");
  };
  if (is_model || (document && lists_models(document->root()))) {
    problems.Error("unknown-format", {file},
                   "this is for `kiln bake`; bake it, and name a scene or a sprite's folder");
    return std::nullopt;
  }
  return document ? std::optional(ReadScene(document->root(), kMaxLayers)) : std::nullopt;
}

SceneFile ReadScene(const JsonNode& root, size_t max_ground_layers) {
  return Reader().Read(root, max_ground_layers);
}

std::vector<std::string> SpriteFolders(const std::string& folder, const std::string& sprite) {
  const auto paths_of = [](std::string reference) {
    reference = WithForwardSlashes(reference);
    const std::string name = AsciiLower(FileNameOf(reference));
    if (name.empty() || name == "sprite.json" || name == "clips.json") reference = FolderOf(reference);
    return ReferencePaths(reference.empty() ? "." : reference);
  };
  std::vector<std::string> paths;
  for (const std::string& base : paths_of(folder)) {
    for (const std::string& path : paths_of(sprite)) paths.push_back(fmt::format("{}/{}", base, path));
  }
  return paths;
}

}  // namespace kiln::scene
