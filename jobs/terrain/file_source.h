#pragma once

#include <optional>
#include <string>

#include "jobs/media/heightmap/heightmap.h"
#include "jobs/problems.h"
#include "jobs/terrain/manifest.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Turns the heightmap that was read from `file` into the world's heights: flipped, cropped to its centred
// square, free of voids, in metres, resampled and smoothed. Nothing if there are errors.
std::optional<Field> ImportHeights(Heightmap heightmap, const std::string& file, const World& world,
                                   Problems& problems);

}  // namespace kiln::terrain
