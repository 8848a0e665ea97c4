#pragma once

#include <string>

#include "jobs/trees.h"
#include "render/bake/sprite.h"

namespace kiln {

// Writes a v3 sprite and its preview into the folder `name`.
absl::Status WriteSprite(const Sprite& sprite, const std::string& name, OutputTree& outputs);

}  // namespace kiln
