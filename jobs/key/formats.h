#pragma once

#include <string_view>

#include "base/tree_path.h"

namespace kiln::key {

// Returns whether a file that is found in a folder counts as a picture.
inline bool IsPictureName(std::string_view path) {
  return HasEnding(path, {".png", ".jpg", ".jpeg", ".webp"});
}

}  // namespace kiln::key
