#pragma once

#include <string>

#include "formats/sprite/files.h"
#include "jobs/kit/input_list.h"

namespace kiln {

// Adds a sprite's maps and descriptions, with its twin and its clips. `folder` is a reference from `from`.
inline void AddSpriteFolder(const Path& from, const std::string& folder, InputList& inputs) {
  inputs.AddMatches(from, folder + "/**", IsSpriteFile);
}

}  // namespace kiln
