// ESRI's ASCII grid: a few lines of names and numbers, then the heights, row by row from the north.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobs/media/heightmap/heightmap.h"
#include "jobs/problems.h"

namespace kiln {

bool IsEsriAscii(std::string_view bytes);

// `prj` is the content of the .prj file beside it, or empty.
std::optional<Heightmap> ReadEsriAscii(std::string_view bytes, std::string_view prj, const std::string& file,
                                       Problems& problems);

}  // namespace kiln
