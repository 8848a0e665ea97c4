#pragma once

#include <string_view>

#include "jobs/media/heightmap/heightmap.h"

namespace kiln {

// Decodes the first picture of a TIFF, with its no-data value, scale, offset, units and size on the ground.
// An error's message completes "the heightmap ...".
absl::StatusOr<Heightmap> DecodeGeoTiff(std::string_view bytes);

}  // namespace kiln
