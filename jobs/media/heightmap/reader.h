#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobs/media/heightmap/heightmap.h"
#include "jobs/problems.h"

namespace kiln {

// Reads PNG, TIFF, EXR and ESRI ASCII, told apart by content, and the formats with no header (.r16, .raw,
// .r32 and .hgt), told by the name of `file`. Those are square unless `raw_width` is given. `bytes` is not
// trusted.
std::optional<Heightmap> ReadHeightmap(std::string_view bytes, const std::string& file,
                                       std::optional<int> raw_width, Problems& problems);

}  // namespace kiln
