// Walks a map's layers, and lists what they place in the terms of a scene.
#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <string>
#include <vector>

#include "formats/tiled/files.h"
#include "formats/tiled/properties.h"
#include "render/scene/scene.h"

namespace kiln::tiled {

// An element of one of a scene's lists, and the layer or object that it came from.
struct Entry {
  Properties keys;
  Place place;
};

struct GroundEntry : Entry {
  std::vector<PaintedCell> cells;
  // How far each tile lies from its cell, in tiles.
  glm::dvec2 offset{0};
};

struct Layout {
  // The map's own properties.
  Entry root;
  glm::ivec2 tile_size{0};
  std::vector<GroundEntry> ground;
  std::vector<Entry> sprites;
  std::vector<Entry> lights;
  std::vector<Entry> sheets;
  // It looks at the middle of what is placed, unless an object says otherwise.
  Entry camera;
};

// Returns nothing if the map is not isometric. After any other error, the result is good only for finding
// more.
std::optional<Layout> ReadLayout(const Element& map, const MapFiles& files, Problems& problems);

}  // namespace kiln::tiled
