#pragma once

#include <optional>
#include <string>

#include "formats/problems.h"
#include "formats/trees.h"
#include "render/bake/layers.h"
#include "render/bake/sprite_set.h"

namespace kiln {

// Reads the sprite in `folder`, with its bare twin, and reports every rule of the format that they break.
// Returns nothing if the maps cannot be combined. After an error, the result is good only for finding others.
std::optional<SetMember> ReadSprite(const InputTree& inputs, const std::string& folder, Problems& problems);

// Reads only the map that tells how near each texel is.
std::optional<DepthMap> ReadDepthMap(const InputTree& inputs, const std::string& folder, Problems& problems);

}  // namespace kiln
