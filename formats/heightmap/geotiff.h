#pragma once

#include <string_view>

#include "formats/heightmap/raster.h"

namespace kiln {

// Decodes the first picture of a TIFF, with its no-data value, scale, offset, units and place on the map.
// An error's message completes "the heightmap ...".
absl::StatusOr<Raster> DecodeGeoTiff(std::string_view bytes);

}  // namespace kiln
