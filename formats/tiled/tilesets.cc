#include "formats/tiled/tilesets.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "formats/document/json_formats.h"
#include "formats/scene/scene_file.h"
#include "formats/tiled/cells.h"

namespace kiln::tiled {
namespace {

// Returns the picture of a tileset, or of a tile in a collection of pictures, or "".
std::string PictureOf(const Element& owner) {
  const Element* image = owner.Child("image");
  return WithForwardSlashes(image != nullptr ? image->Text("source") : owner.Text("image"));
}

glm::dvec2 ReadPair(const Element* element, const char* x, const char* y, glm::dvec2 fallback,
                    Problems& problems) {
  if (element == nullptr) return fallback;
  return {element->Number(x, fallback.x, problems), element->Number(y, fallback.y, problems)};
}

glm::dvec2 SizeOfTile(const Element& tileset, const Element* listed, Problems& problems) {
  glm::dvec2 size = ReadPair(&tileset, "tilewidth", "tileheight", {}, problems);
  if (listed == nullptr) return size;
  size = ReadPair(listed, "imagewidth", "imageheight", size, problems);
  size = ReadPair(listed->Child("image"), "width", "height", size, problems);
  return ReadPair(listed, "width", "height", size, problems);
}

// Returns the point of a tile that Tiled puts on an object's position, as a share of the tile's size.
glm::dvec2 AlignmentOf(const Element& tileset) {
  const std::string name = tileset.Text("objectalignment");
  if (name.empty() || name == "unspecified") return {0.5, 1};
  const auto share = [](bool is_first, bool is_last) { return is_first ? 0 : is_last ? 1 : 0.5; };
  return {share(name.ends_with("left"), name.ends_with("right")),
          share(name.starts_with("top"), name.starts_with("bottom"))};
}

// A tile that does not say where its anchor is stands on its cell's middle, or on its object's point.
void LocateAnchor(const Element& tileset, Tile& tile, Problems& problems) {
  const std::optional<double> x = tile.keys.TakeNumber("anchor_x", problems);
  const std::optional<double> y = tile.keys.TakeNumber("anchor_y", problems);
  if (!x || !y) return;
  const glm::dvec2 anchor =
      glm::dvec2(*x, *y) + ReadPair(tileset.Child("tileoffset"), "x", "y", {}, problems);
  const glm::dvec2 cell = ReadPair(tileset.Child("grid"), "width", "height", tile.size, problems);
  tile.from_cell = anchor - glm::dvec2(std::floor(cell.x / 2), tile.size.y - std::floor(cell.y / 2));
  tile.from_point = anchor - AlignmentOf(tileset) * tile.size;
}

// Returns the sprites that a picture may show, likeliest first. A sprite's own map stands for its folder.
std::vector<std::string> SpritesPictured(const std::string& picture) {
  const std::string stem(StemOf(picture));
  if (stem != "albedo" && stem != "lit") return {stem};
  const std::string folder(FolderOf(picture));
  return {std::string(FileNameOf(folder)), folder};
}

}  // namespace

const Element* Tilesets::Load(const Element& reference) {
  if (!reference.Has("source")) return &reference;
  const std::optional<LinkedFile> file = files_.read(reference.place, reference.Text("source"), problems_);
  if (!file) return nullptr;
  const auto [entry, is_new] = external_.try_emplace(file->path);
  if (is_new) entry->second = ParseElements(file->bytes, file->path, "tileset", problems_);
  return entry->second ? &*entry->second : nullptr;
}

void Tilesets::Add(const Element& owner) {
  for (const Element& reference : owner.children) {
    if (reference.name != "tileset") continue;
    const Element* element = Load(reference);
    const std::string folder(FolderOf(WithForwardSlashes(reference.Text("source"))));
    const auto [entry, is_new] = tilesets_.try_emplace(element, Tileset{element, folder});
    const int first = reference.RequiredInteger("firstgid", 1, kTileBits, problems_);
    if (!listed_[&owner].emplace(first, &entry->second).second)
      problems_.Error("bad-value", reference.place,
                      fmt::format(R"(another tileset also has the "firstgid" {})", first));
    if (!is_new || element == nullptr) continue;
    for (const Element& tile : element->children) {
      if (tile.name == "tile")
        entry->second.listed_tiles[tile.RequiredInteger("id", 0, kTileBits, problems_)] = &tile;
    }
  }
}

const Tile* Tilesets::Find(const Element& owner, uint32_t gid, const Place& used_at) {
  const std::map<uint32_t, Tileset*>& listed = listed_[&owner];
  const auto after = listed.upper_bound(gid & kTileBits);
  if (after == listed.begin()) {
    problems_.Error("bad-index", used_at,
                    fmt::format("no tileset has the tile {}; add its tileset", gid & kTileBits));
    return nullptr;
  }
  const auto& [first, tileset] = *std::prev(after);
  if (tileset->element == nullptr) return nullptr;
  const auto [entry, is_new] = tileset->tiles.try_emplace((gid & kTileBits) - first);
  if (is_new) entry->second = ReadTile(*tileset, entry->first, used_at);
  return entry->second ? &*entry->second : nullptr;
}

std::optional<Tile> Tilesets::ReadTile(const Tileset& tileset, int64_t id, const Place& used_at) {
  const Element& element = *tileset.element;
  const Element* listed = tileset.listed_tiles.contains(id) ? tileset.listed_tiles.at(id) : nullptr;
  const bool is_collection = PictureOf(element).empty() && !tileset.listed_tiles.empty();
  if (is_collection ? listed == nullptr
                    : id >= element.Integer("tilecount", kTileBits, 0, kTileBits, problems_)) {
    problems_.Error("bad-index", used_at,
                    fmt::format(R"(the tileset "{}" has no tile {}; paint over it)",
                                Printable(element.Text("name"), 100), id));
    return std::nullopt;
  }
  Tile tile{Properties().With(element, problems_), SizeOfTile(element, listed, problems_)};
  if (listed != nullptr) tile.keys = tile.keys.With(*listed, problems_);
  const bool has_own_sprite = listed != nullptr && Properties().With(*listed, problems_).Has("sprite");
  if (!tile.keys.Has("sprite") && !GuessSprite(tileset, is_collection ? *listed : element, tile.keys))
    return std::nullopt;
  if (!is_collection && !has_own_sprite && !GuessFrame(element, id, tile.keys)) return std::nullopt;
  if (!tile.keys.Has("ground") && FindBaked(tile.keys.Text("sprite")).value_or(Baked()).is_ground)
    tile.keys.Set("ground", "true", element.place);
  LocateAnchor(element, tile, problems_);
  return tile;
}

bool Tilesets::GuessSprite(const Tileset& tileset, const Element& pictured, Properties& keys) {
  std::vector<std::string> names = SpritesPictured(JoinPath(tileset.folder, PictureOf(pictured)));
  // The tileset's name says nothing of one picture among several.
  if (&pictured == tileset.element || tileset.listed_tiles.size() == 1)
    names.push_back(tileset.element->Text("name"));
  std::erase(names, "");
  for (const std::string& name : names) {
    if (!FindBaked(name)) continue;
    keys.SetText("sprite", name, pictured.place);
    return true;
  }
  names.erase(std::unique(names.begin(), names.end()), names.end());
  problems_.Error(
      "unknown-sprite", pictured.place,
      fmt::format(R"(this {} has no property "sprite", and no baked sprite has its name ({}); add that )"
                  R"(property, say where the sprites are with "folder" or --sprites, or hide its layer)",
                  pictured.name, Printable(JoinNames(names), 300)));
  return false;
}

bool Tilesets::GuessFrame(const Element& tileset, int64_t id, Properties& keys) {
  const int64_t count = tileset.Integer("tilecount", 0, 0, kTileBits, problems_);
  if (keys.Has("facing") || keys.Has("variant") || count == 1) return true;
  // The scene reports a sprite that is missing.
  const std::optional<Baked>& baked = FindBaked(keys.Text("sprite"));
  if (!baked) return true;
  if (count != 0 ? count != baked->frames : id >= baked->frames) {
    problems_.Error(
        "bad-value", tileset.place,
        fmt::format(R"(this tileset does not have one tile for each of the {} of "{}", so tile {} could be )"
                    R"(any of them; give that tile a property "sprite", "facing" or "variant")",
                    CountOf(baked->frames, "frame"), Printable(keys.Text("sprite"), 300), id));
    return false;
  }
  if (baked->has_variants) {
    keys.Set("variant", std::to_string(id), tileset.place);
  } else if (baked->frames > 1) {
    keys.Set("facing", fmt::format("{}", 360.0 * static_cast<double>(id) / baked->frames), tileset.place);
  }
  return true;
}

const std::optional<Tilesets::Baked>& Tilesets::FindBaked(const std::string& sprite) {
  const auto [entry, is_new] = baked_.try_emplace(sprite);
  if (!is_new) return entry->second;
  for (const std::string& folder : scene::SpriteFolders(files_.sprites_beside ? "" : folder_, sprite)) {
    if (!entry->second) entry->second = ReadBaked(folder);
  }
  return entry->second;
}

// What is wrong with a sprite's files is reported when the scene loads it.
std::optional<Tilesets::Baked> Tilesets::ReadBaked(const std::string& folder) const {
  Problems left_for_loading;
  const Place from{files_.sprites_beside.value_or(map_path_)};
  std::string step = folder;
  if (const auto index = files_.read(from, folder + "/clips.json", left_for_loading)) {
    const ParsedCandidate json(index->path, index->bytes);
    if (json.root) step = JoinPath(folder, (*json.root)["clips"].At(0)["steps"].At(0).Text());
  }
  const std::optional<LinkedFile> file = files_.read(from, step + "/sprite.json", left_for_loading);
  if (!file) return std::nullopt;
  const ParsedCandidate json(file->path, file->bytes);
  if (!json.root) return Baked();
  const JsonNode& root = *json.root;
  return Baked{root["frames"].Integer(1, 1, INT16_MAX), root["variants"].Integer(1, 1, INT16_MAX) > 1,
               root["ground"].Bool(false)};
}

}  // namespace kiln::tiled
