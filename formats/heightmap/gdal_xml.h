// Reads the XML in which GDAL keeps what a format has no field for. Only the first band is read. No text is
// trusted, and an error's message completes "the heightmap ...".
#pragma once

#include <string_view>

#include "formats/heightmap/raster.h"

namespace kiln {

// Reads a TIFF's GDAL_METADATA tag, which may be empty.
absl::StatusOr<RasterMetadata> ReadGdalMetadataTag(std::string_view xml);

// Overrules the raster's metadata with whatever its .aux.xml gives.
absl::Status ApplyAuxXml(std::string_view xml, Raster& raster);

}  // namespace kiln
