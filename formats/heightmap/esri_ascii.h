// ESRI's ASCII grid: a few lines of names and numbers, then the heights, row by row from the north.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/heightmap/raster.h"
#include "formats/problems.h"

namespace kiln {

bool IsEsriAscii(std::string_view bytes);

std::optional<Raster> ReadEsriAscii(std::string_view bytes, const std::string& file, Problems& problems);

}  // namespace kiln
