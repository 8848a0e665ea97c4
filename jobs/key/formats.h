#pragma once

#include <string_view>

#include "base/text.h"

namespace kiln::key {

// Whether a file in a folder is taken for a picture.
inline bool IsPictureName(std::string_view path) {
  const std::string name = AsciiLower(path);
  return name.ends_with(".png") || name.ends_with(".jpg") || name.ends_with(".jpeg") ||
         name.ends_with(".webp");
}

}  // namespace kiln::key
