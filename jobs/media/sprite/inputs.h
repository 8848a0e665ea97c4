#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "base/tree_path.h"
#include "jobs/input_list.h"

namespace kiln {

inline constexpr std::array kSpriteFiles = {"sprite.json",     "albedo.png",   "normal.png",   "height.png",
                                            "height_back.png", "material.png", "emissive.png", "debris.png"};

// Whether reading a sprite or its clips may need a file of this name.
inline bool IsSpriteFile(std::string_view path) {
  const std::string name = FoldPath(FileNameOf(path));
  return name == "clips.json" || std::ranges::count(kSpriteFiles, name) > 0;
}

// Adds the maps and descriptions of a sprite, with its twin and its clips. `folder` is a reference from
// `from`.
inline void AddSpriteFolder(const Path& from, const std::string& folder, InputList& inputs) {
  inputs.AddMatches(from, folder + "/**", IsSpriteFile);
}

}  // namespace kiln
