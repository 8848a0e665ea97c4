// The .prj file beside an elevation file, which names its coordinate system.
#pragma once

#include <string_view>

#include "base/status.h"
#include "formats/heightmap/geodesy.h"

namespace kiln {

// Reads WKT, or ArcInfo's older lines of keywords. An empty file gives a system with no units. `bytes` is not
// trusted, and an error's message completes "the heightmap ...".
absl::StatusOr<CoordinateSystem> ReadPrj(std::string_view bytes);

}  // namespace kiln
