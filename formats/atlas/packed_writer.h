// Writes a packed atlas: its pages, atlas.json and animations.json.
#pragma once

#include <map>
#include <string>

#include "formats/sprite/layer_index.h"
#include "render/atlas/packed_atlas.h"

namespace kiln {

inline constexpr const char* kAtlasFile = "atlas.json";
inline constexpr const char* kAnimationsFile = "animations.json";

// Returns the name of a page's picture, such as "page0.png" or "page0_normal.png".
std::string PageFileOf(int page, AtlasMap map);

// Returns the atlas in TexturePacker's form for several pages, with `image` as each page's picture. If
// `with_normal_maps`, it names the screen normals as Phaser expects.
std::string PackedAtlasJson(const PackedAtlas& atlas, AtlasMap image = AtlasMap::kLit,
                            bool with_normal_maps = false);

// `wardrobes` has the layers.json of each sprite that has one, by the sprite's name.
std::string AnimationsJson(const PackedAtlas& atlas, const std::map<std::string, LayerIndex>& wardrobes);

}  // namespace kiln
