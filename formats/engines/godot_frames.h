// SpriteFrames over an atlas's pages.
#pragma once

#include <string>

#include "formats/engines/godot_items.h"
#include "formats/engines/godot_text.h"

namespace kiln {

// Returns the path of the page that 2D nodes draw for `map`, which is kLit, kAlbedo or kScreenNormal. Layers
// have their bodies cut out of the first two. If the path is in Godot's own folder, the atlas has no such
// page.
std::string GodotPageOf(const PackedAtlas& atlas, int page, AtlasMap map, GodotVersion version);

// Returns the text of `file` as an item's SpriteFrames, with `colors` from kLit or kAlbedo.
std::string SpriteFramesText(const PackedAtlas& atlas, const GodotItem& item, AtlasMap colors,
                             GodotFile& file);

}  // namespace kiln
