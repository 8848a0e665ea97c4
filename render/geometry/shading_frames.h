#pragma once

#include "render/geometry/surface.h"

namespace kiln {

// Makes a part fit to shade, whatever its file left out or got wrong: normals that are missing or zero become
// flat, tangents are derived if the material has a normal map, and normals and winding are made to agree.
void CompleteShadingFrames(Part& part, const Material& material);

}  // namespace kiln
