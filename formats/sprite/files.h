#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "base/tree_path.h"

namespace kiln {

inline constexpr std::array kSpriteFiles = {"sprite.json",     "albedo.png",   "normal.png",   "height.png",
                                            "height_back.png", "material.png", "emissive.png", "debris.png"};

// A map that a sprite has only if its sprite.json has a key. Otherwise a file of that name is the user's own.
struct DeclaredMap {
  const char* file;
  const char* key;
};

inline constexpr std::array<DeclaredMap, 6> kDeclaredMaps = {{{"lit.png", "style"},
                                                              {"shadow.png", "has_shadow"},
                                                              {"tint.png", "tints"},
                                                              {"cut.png", "has_cut"},
                                                              {"depth.png", "depth_range"},
                                                              {"depth_back.png", "depth_range"}}};

// Returns whether reading any sprite, its clips or its layers may need a file of this name.
inline bool IsSpriteFile(std::string_view path) {
  const std::string name = FoldPath(FileNameOf(path));
  return name == "clips.json" || name == "layers.json" || std::ranges::count(kSpriteFiles, name) > 0;
}

}  // namespace kiln
