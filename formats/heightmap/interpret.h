// Turns a file's stored values into heights that lie north up on cells of a known size.
#pragma once

#include <string>

#include "formats/heightmap/raster.h"
#include "formats/heightmap/reader.h"

namespace kiln {

// As in GDAL, an .aux.xml overrules the raster's own metadata, and the other sidecars fill its gaps. An
// error's message completes "the heightmap ...". Warnings go to `problems`.
absl::StatusOr<Heightmap> InterpretRaster(Raster raster, const Sidecars& sidecars, GroundSize ground_size,
                                          const std::string& file, Problems& problems);

}  // namespace kiln
