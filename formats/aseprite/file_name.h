#pragma once

#include <string_view>

#include "base/tree_path.h"

namespace kiln::aseprite {

inline bool HasExtension(std::string_view path) { return HasEnding(path, {".aseprite", ".ase"}); }

// Returns whether `bytes` is an Adobe swatch file or a 3ds Max scene, whose names end in .ase too.
inline bool IsOtherAseFormat(std::string_view bytes) {
  return bytes.starts_with("ASEF") || bytes.starts_with("*3DSMAX");
}

}  // namespace kiln::aseprite
