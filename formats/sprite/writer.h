#pragma once

#include <string>
#include <vector>

#include "formats/trees.h"
#include "render/bake/sprite_set.h"

namespace kiln {

// Returns every file that a sprite's folder may hold, its twin's included, as paths from that folder.
std::vector<std::string> SpriteFileNames();

// Writes a sprite's maps and sprite.json into `folder`, and its twin below that.
absl::Status WriteSprite(const SetMember& member, const std::string& name, const std::string& folder,
                         OutputTree& outputs);

}  // namespace kiln
