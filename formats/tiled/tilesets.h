// Works out which baked sprite each tile of a map stands for.
#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "formats/tiled/files.h"
#include "formats/tiled/properties.h"

namespace kiln::tiled {

struct Tile {
  // The scene's keys that it implies, which include "sprite".
  Properties keys;
  glm::dvec2 size{0};
  // How far from a cell's middle, and from an object's point, Tiled draws the sprite's anchor, in pixels.
  glm::dvec2 from_cell{0};
  glm::dvec2 from_point{0};
};

class Tilesets {
 public:
  // `folder` is the map's "folder". Everything that is passed to this class must outlive it.
  Tilesets(const std::string& map_path, std::string folder, const MapFiles& files, Problems& problems)
      : map_path_(map_path), folder_(std::move(folder)), files_(files), problems_(problems) {}

  // Reads the tilesets that a map or a template lists.
  void Add(const Element& owner);
  // Returns the tile that a global id means in `owner`. Returns null after reporting an error, at `used_at`
  // if there is no such tile.
  const Tile* Find(const Element& owner, uint32_t gid, const Place& used_at);

 private:
  struct Tileset {
    // It is null if the tileset could not be read.
    const Element* element = nullptr;
    // The way from the map's folder to the tileset's.
    std::string folder;
    std::map<int64_t, const Element*> listed_tiles;
    std::map<int64_t, std::optional<Tile>> tiles;
  };

  // What a baked sprite's own files say.
  struct Baked {
    int frames = 1;
    bool has_variants = false;
    bool is_ground = false;
  };

  const Element* Load(const Element& reference);
  std::optional<Tile> ReadTile(const Tileset& tileset, int64_t id, const Place& used_at);
  // These fill in what a tileset that Kiln did not write leaves unsaid. They return false after an error.
  bool GuessSprite(const Tileset& tileset, const Element& pictured, Properties& keys);
  bool GuessFrame(const Element& tileset, int64_t id, Properties& keys);
  const std::optional<Baked>& FindBaked(const std::string& sprite);
  std::optional<Baked> ReadBaked(const std::string& folder) const;

  const std::string& map_path_;
  std::string folder_;
  const MapFiles& files_;
  Problems& problems_;
  // For each owner, its tilesets by their first global ids.
  std::map<const Element*, std::map<uint32_t, Tileset*>> listed_;
  std::map<const Element*, Tileset> tilesets_;
  std::map<std::string, std::optional<Element>> external_;
  std::map<std::string, std::optional<Baked>> baked_;
};

}  // namespace kiln::tiled
