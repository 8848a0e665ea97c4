#pragma once

#include <optional>
#include <string>

#include "formats/heightmap/heightmap.h"
#include "formats/problems.h"
#include "formats/world/manifest.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Turns the heightmap that was read from `file` into the world's heights: flipped, cropped to the square of
// ground at its centre, free of voids, in metres, resampled and smoothed. Unless the manifest gives
// "quad_cm", the world becomes as wide as that ground. Returns nothing if there are errors.
std::optional<Field> ImportHeights(Heightmap heightmap, const std::string& file, World& world,
                                   Problems& problems);

}  // namespace kiln::terrain
