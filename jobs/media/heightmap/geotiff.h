#pragma once

#include <string_view>

#include "jobs/media/heightmap/heightmap.h"

namespace kiln {

// Decodes the first picture of a TIFF, with GDAL's no-data value, scale and offset, and heights in feet.
// An error's message completes "the heightmap ...".
absl::StatusOr<Heightmap> DecodeGeoTiff(std::string_view bytes);

}  // namespace kiln
