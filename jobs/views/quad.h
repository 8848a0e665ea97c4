#pragma once

#include <string>

#include "render/bake/views.h"

namespace kiln::views {

struct Quad {
  std::string gltf;
  std::string buffer;
};

// An upright quad whose texture coordinates span one tile. It names NAME.bin, NAME_color.png and
// NAME_normal.png.
Quad QuadOf(const ViewsLayout& layout, const std::string& name);

}  // namespace kiln::views
