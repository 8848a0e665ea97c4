#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/heightmap/heightmap.h"
#include "formats/heightmap/sidecars.h"
#include "formats/problems.h"

namespace kiln {

// Whether a file whose place on the ground makes no sense is an error, or gets a warning and square cells.
enum class GroundSize { kRequired, kOptional };

// Reads PNG, TIFF, EXR and ESRI ASCII, told apart by content, and the headerless .r16, .raw, .r32 and .hgt,
// told by `file`'s name and square unless `raw_width` is given. `bytes` and `sidecars` are not trusted.
std::optional<Heightmap> ReadHeightmap(std::string_view bytes, const std::string& file,
                                       std::optional<int> raw_width, Problems& problems,
                                       const Sidecars& sidecars = {},
                                       GroundSize ground_size = GroundSize::kRequired);

// Reports an error of one of the formats' readers. The message of `status` completes "the heightmap ...".
void ReportHeightmapError(const absl::Status& status, const std::string& file, Problems& problems);

}  // namespace kiln
