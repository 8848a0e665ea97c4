#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobs/media/heightmap/heightmap.h"
#include "jobs/problems.h"

namespace kiln {

// Reads PNG, TIFF, EXR and ESRI ASCII, told apart by content, and the formats with no header (.r16, .raw,
// .r32 and .hgt), told by the name of `file`. Those are square unless `raw_width` is given. `bytes` is not
// trusted, nor is `prj`, which is the content of the .prj file beside an ESRI grid.
std::optional<Heightmap> ReadHeightmap(std::string_view bytes, const std::string& file,
                                       std::optional<int> raw_width, Problems& problems,
                                       std::string_view prj = "");

// For the formats' readers. The message of `status` completes "the heightmap ...".
void ReportHeightmapError(const absl::Status& status, const std::string& file, Problems& problems);

}  // namespace kiln
