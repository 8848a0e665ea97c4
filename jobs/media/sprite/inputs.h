#pragma once

#include <string>

#include "jobs/input_list.h"

namespace kiln {

// Adds the maps and descriptions of a sprite, with its twin and its clips. `folder` is a reference from
// `from`.
inline void AddSpriteFolder(const Path& from, const std::string& folder, InputList& inputs) {
  for (const char* name : {"*.png", "sprite.json", "clips.json"})
    inputs.AddMatches(from, folder + "/**/" + name);
}

}  // namespace kiln
