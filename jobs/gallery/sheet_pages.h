// Which sheets a gallery shows, and how they share its pages.
#pragma once

#include <glm/vec2.hpp>

#include "formats/sheet/folder.h"
#include "kiln/v1/gallery.pb.h"

namespace kiln::gallery {

struct SheetPage {
  std::vector<std::string> names;
  // Columns and rows.
  glm::ivec2 grid;
};

struct SheetSelection {
  std::vector<SheetPage> pages;
  // Of all that was selected, before `page:N` took its part.
  size_t page_count = 0;
};

// With no selector, it takes them all. A page has nine, or fewer where they are too large for that.
SheetSelection SelectSheets(const v1::GalleryJob& job, const InputTree& inputs, Problems& problems);

// Such as "zone". Empty for a name with no underscore.
std::string KindOfSheet(const std::string& name);

}  // namespace kiln::gallery
