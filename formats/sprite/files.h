#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "base/tree_path.h"

namespace kiln {

inline constexpr std::array kSpriteFiles = {
    "sprite.json",  "albedo.png", "normal.png", "height.png", "height_back.png", "material.png",
    "emissive.png", "debris.png", "lit.png",    "shadow.png", "depth.png",       "depth_back.png"};

// Returns whether reading a sprite or its clips may need a file of this name.
inline bool IsSpriteFile(std::string_view path) {
  const std::string name = FoldPath(FileNameOf(path));
  return name == "clips.json" || std::ranges::count(kSpriteFiles, name) > 0;
}

}  // namespace kiln
