#include "formats/tiled/layout.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.h"
#include "formats/limits.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/limits.h"
#include "formats/tiled/tilesets.h"
#include "render/core/projection.h"

namespace kiln::tiled {
namespace {

bool IsHidden(const Element& element) {
  return element.Text("visible") == "0" || element.Text("visible") == "false";
}

std::string PointJson(const glm::dvec3& point) {
  return fmt::format("[{},{},{}]", point.x, point.y, point.z);
}

std::string PointsJson(const std::vector<glm::dvec3>& points) {
  const auto append = [](std::string* out, const glm::dvec3& point) { *out += PointJson(point); };
  return '[' + absl::StrJoin(points, ",", append) + ']';
}

void AddFlips(uint32_t gid, const Place& place, Properties& keys) {
  std::vector<std::string> flips;
  if ((gid & kFlippedDiagonally) != 0) flips.emplace_back(R"("diagonal")");
  if ((gid & kFlippedHorizontally) != 0) flips.emplace_back(R"("horizontal")");
  if ((gid & kFlippedVertically) != 0) flips.emplace_back(R"("vertical")");
  if (!flips.empty()) keys.Set("flip", '[' + absl::StrJoin(flips, ",") + ']', place);
}

const Element* LineOf(const Element& object) {
  return object.Child("polygon") != nullptr ? object.Child("polygon") : object.Child("polyline");
}

// What a layer passes on to all that is in it, with what its groups passed on to it.
struct Inherited {
  Properties keys;
  // In pixels on the screen.
  glm::dvec2 offset{0};
};

// An object, with what its template gives it.
struct MapObject {
  Element element;
  // The map or the template whose tilesets its id refers to.
  const Element* owner;
};

class LayoutReader {
 public:
  LayoutReader(const Element& map, const MapFiles& files, Problems& problems)
      : map_(map),
        files_(files),
        problems_(problems),
        layout_{.root = {Properties().With(map, problems), map.place},
                .tile_size = {map.RequiredInteger("tilewidth", 1, limits::kPictureSide, problems),
                              map.RequiredInteger("tileheight", 1, limits::kPictureSide, problems)}},
        tilesets_(map.place.file, layout_.root.keys.Text("folder"), files, problems) {}

  Layout Read() && {
    tilesets_.Add(map_);
    FindLines(map_, {});
    ReadLayers(map_, {});
    if (layout_.camera.keys.values.empty() && low_.x <= high_.x)
      layout_.camera.keys.Set("at", PointJson((low_ + high_) / 2.0), map_.place);
    return std::move(layout_);
  }

 private:
  struct Line {
    const Element* object;
    glm::dvec2 offset;
  };

  // A map with square tiles is oblique, and any other is seen from the pitch that flattens its tiles so.
  Projection View() const {
    const glm::ivec2 size = layout_.tile_size;
    if (size.y >= size.x) return Projection::Oblique(size.x);
    return Projection::Orthographic(size.x, glm::degrees(std::asin(1.0 * size.y / size.x)),
                                    Projection::kDiagonalYaw);
  }

  // Returns the move along the ground that looks like this move on the screen.
  glm::dvec3 AlongGround(glm::dvec2 pixels) const { return View().ToGame(pixels, 0); }

  // An offset up the screen is how an upper floor is made in Tiled, so it counts as height.
  glm::dvec3 ShiftOf(glm::dvec2 offset) const {
    const double height = std::max(-offset.y, 0.0) / View().px_per_unit;
    return AlongGround({offset.x, std::max(offset.y, 0.0)}) + glm::dvec3(0, 0, height);
  }

  // Tiled measures objects along the map's axes in tile heights, from the first cell's corner.
  glm::dvec3 PointAt(glm::dvec2 position) const {
    return {position / static_cast<double>(layout_.tile_size.y) - 0.5, 0};
  }

  glm::dvec2 ReadXy(const Element& element, const char* x, const char* y) {
    return {element.Number(x, 0, problems_), element.Number(y, 0, problems_)};
  }

  void Include(const glm::dvec3& point) {
    low_ = glm::min(low_, point);
    high_ = glm::max(high_, point);
  }

  // An object may follow a line of any layer, even a hidden one.
  void FindLines(const Element& parent, glm::dvec2 offset) {
    for (const Element& child : parent.children) {
      if (child.name == "group" || child.name == "objectgroup")
        FindLines(child, offset + ReadXy(child, "offsetx", "offsety"));
      if (child.name == "object" && LineOf(child) != nullptr) lines_[child.Text("id")] = {&child, offset};
    }
  }

  void ReadLayers(const Element& parent, const Inherited& inherited) {
    for (const Element& layer : parent.children) {
      if (IsHidden(layer) || is_full_) continue;
      if (layer.name == "imagelayer")
        problems_.Warning("ignored-option", layer.place,
                          "an image layer has no depth, so it is not drawn; hide it");
      if (layer.name.empty())
        problems_.Error("missing-value", layer.place,
                        R"(this layer needs a "type" of tilelayer, objectgroup, group or imagelayer)");
      if (layer.name != "group" && layer.name != "layer" && layer.name != "objectgroup") continue;
      const Inherited own{inherited.keys.With(layer, problems_),
                          inherited.offset + ReadXy(layer, "offsetx", "offsety")};
      if (layer.name == "group") ReadLayers(layer, own);
      if (layer.name == "layer") ReadTileLayer(layer, own);
      for (const Element& object : layer.children) {
        if (object.name == "object" && !is_full_) ReadObject(WithTemplate(object), own);
      }
    }
  }

  void ReadTileLayer(const Element& layer, const Inherited& inherited) {
    const bool is_infinite = map_.Text("infinite") == "1" || map_.Text("infinite") == "true";
    ground_of_layer_.clear();
    for (const auto& [gid, cells] : ReadCells(layer, is_infinite, cell_count_, problems_)) {
      if (is_full_ || std::ssize(problems_.list()) > limits::kProblemsPerTask) return;
      const Place place{layer.place.file, fmt::format("{}, cell ({}, {})", layer.place.where, cells.front().x,
                                                      cells.front().y)};
      const Tile* tile = tilesets_.Find(map_, gid, place);
      if (tile == nullptr) continue;
      Entry entry{tile->keys.With(inherited.keys), place};
      AddFlips(gid, place, entry.keys);
      glm::dvec3 shift = ShiftOf(inherited.offset) + AlongGround(tile->from_cell);
      shift.z += entry.keys.TakeNumber("z", problems_).value_or(0);
      for (const glm::ivec2 cell : cells) Include(glm::dvec3(cell, 0) + shift);
      if (entry.keys.Text("ground") == "true") {
        AddGround(std::move(entry), cells, shift);
      } else {
        AddSprites(std::move(entry), cells, shift);
      }
    }
  }

  // The variants of one sprite share a ground layer, so that a ragged edge runs round them all.
  void AddGround(Entry entry, const std::vector<glm::ivec2>& cells, const glm::dvec3& shift) {
    const std::optional<double> variant = entry.keys.TakeNumber("variant", problems_);
    if (variant && (*variant < 0 || *variant > INT16_MAX || *variant != std::floor(*variant)))
      return problems_.Error("out-of-range", entry.place,
                             R"(this tile's "variant" must be a whole number from 0)");
    entry.keys.Set("z", fmt::format("{}", shift.z), entry.place);
    if (std::max(std::abs(shift.x), std::abs(shift.y)) > limits::kSceneReach)
      return problems_.Error("too-large", entry.place,
                             fmt::format("its offset is over {} tiles", limits::kSceneReach));
    if (entry.keys.Has("ragged") && glm::dvec2(shift) != glm::dvec2(0))
      return problems_.Error("bad-value", entry.place,
                             R"(a layer that is "ragged" may have an offset only up the screen)");
    const auto [known, is_new] =
        ground_of_layer_.try_emplace(entry.keys.Json() + PointJson(shift), layout_.ground.size());
    if (is_new && !HasRoomFor(entry, 0)) return;
    if (is_new) layout_.ground.push_back({std::move(entry), {}, shift});
    for (const glm::ivec2 cell : cells)
      layout_.ground[known->second].cells.push_back(
          {cell, variant ? static_cast<int>(*variant) : PaintedCell::kAnyVariant});
    if (std::ssize(layout_.ground) > kMaxGroundLayers)
      Refuse(layout_.ground.back().place,
             fmt::format("{} kinds of ground, counting each layer's apart", kMaxGroundLayers));
  }

  void AddSprites(Entry entry, const std::vector<glm::ivec2>& cells, const glm::dvec3& shift) {
    if (!HasRoomFor(entry, std::ssize(cells))) return;
    std::vector<glm::dvec3> points;
    points.reserve(cells.size());
    for (const glm::ivec2 cell : cells) points.push_back(glm::dvec3(cell, 0) + shift);
    entry.keys.Set("at", PointsJson(points), entry.place);
    layout_.sprites.push_back(std::move(entry));
  }

  // Counts an entry that is placed this many times, and returns whether the map is still within its limits.
  bool HasRoomFor(const Entry& entry, int64_t copies) {
    placed_ += copies;
    for (const auto& [name, property] : entry.keys.values)
      key_bytes_ += std::ssize(name) + std::ssize(property.json);
    key_count_ += std::ssize(entry.keys.values);
    if (key_count_ > kMaxKeys)
      Refuse(entry.place, fmt::format("{} properties, counting inherited ones", kMaxKeys));
    if (placed_ > limits::kScenePlacements)
      Refuse(entry.place,
             fmt::format("{} sprites and objects, not counting ground", limits::kScenePlacements));
    if (key_bytes_ > kMaxKeyBytes) Refuse(entry.place, ByteSize(kMaxKeyBytes) + " of properties");
    return !is_full_;
  }

  void Refuse(const Place& place, const std::string& limit) {
    problems_.Error("too-large", place,
                    fmt::format("with this, the map has over {}; hide some, or split it", limit));
    is_full_ = true;
  }

  const Element* FindTemplate(const Element& object) {
    const auto [entry, is_new] = templates_.try_emplace(object.Text("template"));
    if (is_new) {
      const std::optional<LinkedFile> file = files_.read(object.place, entry->first, problems_);
      if (file) entry->second = ParseElements(file->bytes, file->path, "template", problems_);
      if (entry->second) tilesets_.Add(*entry->second);
    }
    return entry->second ? &*entry->second : nullptr;
  }

  MapObject WithTemplate(const Element& object) {
    const Element* model = object.Has("template") ? FindTemplate(object) : nullptr;
    const Element* defaults = model != nullptr ? model->Child("object") : nullptr;
    MapObject merged{object, object.Has("gid") || model == nullptr ? &map_ : model};
    if (defaults == nullptr) return merged;
    merged.element.attributes.insert(defaults->attributes.begin(), defaults->attributes.end());
    std::vector<Element>& children = merged.element.children;
    const auto is_kept = [&](const Element& child) {
      return child.name == "property" || LineOf(object) == nullptr;
    };
    std::ranges::copy_if(defaults->children, std::inserter(children, children.begin()), is_kept);
    return merged;
  }

  void ReadObject(const MapObject& merged, const Inherited& inherited) {
    const Element& object = merged.element;
    if (IsHidden(object)) return;
    Entry entry{inherited.keys.With(object, problems_), object.place};
    glm::dvec3 shift = ShiftOf(inherited.offset);
    if (object.Has("gid")) {
      const Tile* tile = ReadObjectsTile(merged, entry.keys);
      if (tile == nullptr) return;
      shift += AlongGround(tile->from_point);
    }
    const auto is_a = [&](std::string_view role) {
      return std::ranges::any_of(std::array{"type", "class", "name"},
                                 [&](const char* key) { return AsciiLower(object.Text(key)) == role; });
    };
    const bool is_light = !entry.keys.Has("sprite") && (is_a("light") || entry.keys.Has("intensity"));
    std::vector<Entry>* list = entry.keys.Has("sprite")  ? &layout_.sprites
                               : is_light                ? &layout_.lights
                               : entry.keys.Has("sheet") ? &layout_.sheets
                                                         : nullptr;
    // Other objects are the game's own, such as triggers and walls to collide with.
    if (list == nullptr && !is_a("camera")) return;
    const std::optional<double> z = entry.keys.TakeNumber("z", problems_);
    shift.z += z.value_or(is_light ? 1 : 0);
    PlaceObject(object, shift, /*is_flat=*/list == &layout_.sheets && !z && shift.z == 0, entry.keys);
    if (list == &layout_.sprites) Include(MiddleOf(object) + shift);
    if (!HasRoomFor(entry, 1)) return;
    (list != nullptr ? list->emplace_back() : layout_.camera) = std::move(entry);
  }

  // Adds the keys of an object's tile to those that it has. Returns null after an error.
  const Tile* ReadObjectsTile(const MapObject& merged, Properties& keys) {
    const Element& object = merged.element;
    const auto gid = static_cast<uint32_t>(object.Integer("gid", 0, 1, UINT32_MAX, problems_));
    const Tile* tile = gid != 0 ? tilesets_.Find(*merged.owner, gid, object.place) : nullptr;
    if (tile == nullptr) return nullptr;
    const glm::dvec2 size = ReadXy(object, "width", "height");
    const bool is_resized =
        size != glm::dvec2(0) && glm::any(glm::greaterThan(glm::abs(size - tile->size), glm::dvec2(0.5)));
    if (is_resized)
      problems_.Error(
          "bad-value", object.place,
          fmt::format("this object is {}x{} px and its tile {}x{}, but a baked sprite has one size; use "
                      "Reset Tile Size in Tiled",
                      size.x, size.y, tile->size.x, tile->size.y));
    if (object.Number("rotation", 0, problems_) != 0)
      problems_.Error("bad-value", object.place,
                      "a baked sprite cannot be rotated; use the tile of another facing");
    Properties implied = tile->keys;
    // One that follows a path faces the way that it goes.
    if (keys.Has("path")) implied.values.erase("facing");
    keys = implied.With(keys);
    AddFlips(gid, object.place, keys);
    return tile;
  }

  // Returns the point of a tile's object or of a point, and the middle of a rectangle or an ellipse.
  glm::dvec3 MiddleOf(const Element& object) {
    const glm::dvec2 size = object.Has("gid") ? glm::dvec2(0) : ReadXy(object, "width", "height");
    if (size != glm::dvec2(0)) CheckUnturned(object);
    return PointAt(ReadXy(object, "x", "y") + size / 2.0);
  }

  void CheckUnturned(const Element& shape) {
    if (shape.Number("rotation", 0, problems_) != 0)
      problems_.Error("bad-value", shape.place,
                      "Kiln does not place things by a rotated shape; set its rotation to 0");
  }

  // Gives an object "at" or "path". A point that `is_flat` has no z, which leaves a sheet at its mount's
  // height.
  void PlaceObject(const Element& object, const glm::dvec3& shift, bool is_flat, Properties& keys) {
    const auto json_of = [&](const glm::dvec3& point) {
      return is_flat ? fmt::format("[{},{}]", point.x, point.y) : PointJson(point);
    };
    const Element* line = LineOf(object) != nullptr ? &object : nullptr;
    glm::dvec3 line_shift = shift;
    if (line == nullptr && keys.Has("path")) {
      const auto found = lines_.find(keys.Text("path"));
      if (found == lines_.end())
        return problems_.Error(
            "bad-index", keys.values.at("path").place,
            "this must be a property of the type object, which names a polyline or a polygon");
      line = found->second.object;
      line_shift = {glm::dvec2(ShiftOf(found->second.offset)), shift.z};
    }
    if (line == nullptr) return keys.Set("at", json_of(MiddleOf(object) + shift), object.place);
    std::vector<std::string> points;
    for (const glm::dvec3& point : ReadPoints(*line)) points.push_back(json_of(point + line_shift));
    keys.Set("path", '[' + absl::StrJoin(points, ",") + ']', line->place);
  }

  std::vector<glm::dvec3> ReadPoints(const Element& object) {
    CheckUnturned(object);
    const glm::dvec2 origin = ReadXy(object, "x", "y");
    const std::string text = LineOf(object)->Text("points");
    std::vector<glm::dvec3> points;
    for (const absl::string_view pair : absl::StrSplit(text, ' ', absl::SkipWhitespace())) {
      const std::pair<std::string, std::string> parts = absl::StrSplit(pair, absl::MaxSplits(',', 1));
      const Element point{.attributes = {{"x", parts.first}, {"y", parts.second}},
                          .place = LineOf(object)->place};
      points.push_back(PointAt(origin + ReadXy(point, "x", "y")));
    }
    return points;
  }

  const Element& map_;
  const MapFiles& files_;
  Problems& problems_;
  Layout layout_;
  Tilesets tilesets_;
  std::map<std::string, std::optional<Element>> templates_;
  // The polylines and polygons, by their objects' ids.
  std::map<std::string, Line> lines_;
  // The index in the layout of each kind of ground that the current layer has.
  std::map<std::string, size_t> ground_of_layer_;
  // The box around the sprites and the ground.
  glm::dvec3 low_{HUGE_VAL};
  glm::dvec3 high_{-HUGE_VAL};
  int64_t cell_count_ = 0;
  int64_t placed_ = 0;
  int64_t key_count_ = 0;
  int64_t key_bytes_ = 0;
  bool is_full_ = false;
};

}  // namespace

std::optional<Layout> ReadLayout(const Element& map, const MapFiles& files, Problems& problems) {
  if (map.Text("orientation") == "isometric") return LayoutReader(map, files, problems).Read();
  problems.Error(
      "bad-value", map.place,
      fmt::format(
          R"(this map's orientation is "{}", and a scene's is isometric; change it in Tiled's Map Properties)",
          Printable(map.Text("orientation"), 60)));
  return std::nullopt;
}

}  // namespace kiln::tiled
