#pragma once

#include "formats/problems.h"
#include "render/geometry/surface.h"

namespace kiln::lods {

// Leaves each material with only what the game's client draws, and warns of what will look different. The
// maps that remain share one set of texture coordinates, and need no transform.
void FitMaterialsToClient(Surface& surface, const Place& model, Problems& problems);

}  // namespace kiln::lods
