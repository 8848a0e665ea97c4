// A map's layout is spelled as a scene.json and read as one, so that the two have the same keys and rules.
// Each place in that JSON is then traced back to the layer, object or property that it came from.
#include "formats/tiled/map_reader.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "formats/document/json_formats.h"
#include "formats/tiled/layout.h"
#include "formats/tiled/limits.h"

namespace kiln::tiled {
namespace {

std::string ListJson(const auto& entries) {
  const auto append = [](std::string* out, const Entry& entry) { *out += entry.keys.Json(); };
  return '[' + absl::StrJoin(entries, ",", append) + ']';
}

std::string SceneJson(const Layout& layout, const Element& map) {
  Properties root = layout.root.keys;
  // A game may well use these names for something else.
  for (const char* key : {"version", "map", "map_origin"}) root.values.erase(key);
  // Tiled writes the colour as #rrggbb or #aarrggbb.
  if (const std::string color = map.Text("backgroundcolor"); color.size() >= 6 && !root.Has("background"))
    root.SetText("background", '#' + color.substr(color.size() - 6), {});
  if (!root.Has("camera")) root.Set("camera", layout.camera.keys.Json(), {});
  root.Set("ground", ListJson(layout.ground), {});
  root.Set("sprites", ListJson(layout.sprites), {});
  root.Set("lights", ListJson(layout.lights), {});
  root.Set("sheets", ListJson(layout.sheets), {});
  return root.Json();
}

Place PlaceOfKey(const Entry& entry, const std::string& key) {
  return entry.keys.Has(key) ? entry.keys.values.at(key).place : entry.place;
}

// Returns the place in the map's files of a place in its scene.
Place PlaceInMap(const Layout& layout, const Place& place) {
  std::vector<std::string> steps = absl::StrSplit(place.where, '/');
  steps.resize(4);
  const auto in = [&](const auto& entries) {
    size_t index = 0;
    const bool is_entry = absl::SimpleAtoi(steps[2], &index) && index < entries.size();
    return is_entry ? PlaceOfKey(entries[index], steps[3]) : layout.root.place;
  };
  if (steps[1] == "ground") return in(layout.ground);
  if (steps[1] == "sprites") return in(layout.sprites);
  if (steps[1] == "lights") return in(layout.lights);
  if (steps[1] == "sheets") return in(layout.sheets);
  if (steps[1] == "camera" && !layout.root.keys.Has("camera")) return PlaceOfKey(layout.camera, steps[2]);
  return PlaceOfKey(layout.root, steps[1]);
}

void TracePlaces(const Layout& layout, scene::SceneFile& file) {
  const auto trace = [&](Place& place) { place = PlaceInMap(layout, place); };
  trace(file.folder_place);
  for (scene::Requirement& requirement : file.requirements) trace(requirement.place);
  for (scene::SheetName& sheet : file.sheets) trace(sheet.place);
  for (scene::FigureName& name : file.figures) {
    for (Place* place : {&name.place, &name.clip_place, &name.wear_place, &name.tint_place, &name.flip_place})
      trace(*place);
  }
}

void PaintGround(Layout& layout, scene::SceneFile& file) {
  for (size_t i = 0; i < file.scene.ground.size(); ++i) {
    GroundLayer& layer = file.scene.ground[i];
    layer.offset = layout.ground[i].offset;
    layer.painted = std::move(layout.ground[i].cells);
    std::ranges::sort(layer.painted, {}, &PaintedCell::Order);
    const int highest = std::ranges::max(layer.painted, {}, &PaintedCell::variant).variant;
    file.requirements.push_back(
        {scene::Requirement::kVariant, layer.figure, highest, layout.ground[i].place});
  }
}

// Properties that a scene does not know are the game's own, so they get no warning.
void AllowGamesKeys(const JsonNode& root) {
  const auto allow_all = [](const JsonNode& object) {
    for (const std::string_view key : object.Keys()) object.AllowKey(key);
  };
  allow_all(root);
  allow_all(root["camera"]);
  for (const char* list : {"ground", "sprites", "lights", "sheets"})
    std::ranges::for_each(root[list].Elements(), allow_all);
}

std::optional<scene::SceneFile> ReadAsScene(Layout& layout, const Element& map, Problems& problems) {
  Problems found;
  const auto document = JsonDocument::Parse(SceneJson(layout, map), map.place.file, found);
  std::optional<scene::SceneFile> file;
  if (document) {
    AllowGamesKeys(document->root());
    file = scene::ReadScene(document->root(), kMaxGroundLayers);
  }
  for (Problem problem : found.list()) {
    problem.place = PlaceInMap(layout, problem.place);
    problems.Add(problem);
  }
  if (!file) return std::nullopt;
  TracePlaces(layout, *file);
  PaintGround(layout, *file);
  file->tile_size = layout.tile_size;
  return file;
}

}  // namespace

std::optional<scene::SceneFile> ReadMapOrScene(std::string_view bytes, const std::string& file,
                                               const MapFiles& files, Problems& problems) {
  if (!HasMapExtension(file) && !IsMap(ParsedCandidate(file, bytes)))
    return scene::ReadSceneFile(bytes, file, problems);
  const std::optional<Element> map = ParseElements(bytes, file, "map", problems);
  std::optional<Layout> layout = map ? ReadLayout(*map, files, problems) : std::nullopt;
  if (!layout) return std::nullopt;
  if (!layout->ground.empty() || !layout->sprites.empty()) return ReadAsScene(*layout, *map, problems);
  if (!problems.has_errors())
    problems.Error("missing-value", {file}, "no visible layer has a tile or a sprite; paint some");
  return std::nullopt;
}

}  // namespace kiln::tiled
