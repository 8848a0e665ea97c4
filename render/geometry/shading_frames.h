#pragma once

#include "render/geometry/surface.h"

namespace kiln {

// Makes a part fit to shade, whatever its file left out or got wrong: normals that are missing or zero become
// flat, tangents are derived if `needs_tangents`, and triangles wound against their normals are turned over.
void CompleteShadingFrames(Part& part, bool needs_tangents);

}  // namespace kiln
