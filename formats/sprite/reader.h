#pragma once

#include <optional>
#include <string>

#include "formats/problems.h"
#include "formats/trees.h"
#include "render/bake/sprite_set.h"

namespace kiln {

// Reads the sprite in `folder`, with its twin, and reports every rule of the format that they break. Nothing
// if the maps cannot be put together. If `problems` has an error, the result is fit only for finding more.
std::optional<SetMember> ReadSprite(const InputTree& inputs, const std::string& folder, Problems& problems);

}  // namespace kiln
