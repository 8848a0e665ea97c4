// Which sheets a gallery shows, and how they share its pages.
#pragma once

#include <glm/vec2.hpp>

#include "formats/sheet/folder.h"
#include "kiln/v1/gallery.pb.h"

namespace kiln::gallery {

struct SheetPage {
  std::vector<std::string> names;
  // The numbers of columns and rows.
  glm::ivec2 grid;
  Projection projection;
};

struct SheetSelection {
  std::vector<SheetPage> pages;
  // How many pages the whole selection fills, even if `page:N` has picked one.
  size_t page_count = 0;
};

// Puts the selected sheets, or all if there is no selector, on pages of nine, or fewer if they are too large.
SheetSelection SelectSheets(const v1::GalleryJob& job, const InputTree& inputs, Problems& problems);

// Returns the view that a sheet is shown in, which is the job's unless it records its own.
Projection ViewOfSheet(const SheetOptions* options, const v1::GalleryJob& job);

// Returns the part of a sheet's name before its first underscore, such as "zone", or "" if it has none.
std::string KindOfSheet(const std::string& name);

}  // namespace kiln::gallery
