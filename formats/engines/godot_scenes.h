// Scenes that are ready to put in a game. Each function returns the text of `file`.
#pragma once

#include <string>

#include "formats/engines/godot_items.h"
#include "formats/engines/godot_text.h"

namespace kiln {

// An AnimatedSprite whose origin is the anchor. `frames` is the path of the item's SpriteFrames.
std::string Scene2dText(const PackedAtlas& atlas, const GodotItem& item, const std::string& frames,
                        GodotFile& file);

// A quad that writes each texel's depth, for a camera with that projection.
std::string Scene3dText(const PackedAtlas& atlas, const GodotItem& item, const Projection& projection,
                        const std::string& frames, GodotFile& file);

// A camera with that projection, in a node whose children are placed in tiles: x east, y up and z south.
std::string StageText(const Projection& projection, GodotFile& file);

}  // namespace kiln
