// Says why a model will not make the sprite that was hoped for.
#pragma once

#include <string>

#include "formats/problems.h"
#include "render/geometry/surface.h"

namespace kiln::bake {

// Warns if the placed surface seems to have been built in other units or, if it `stands_still`, away from its
// origin or below it.
void WarnOfPlacement(const Surface& surface, const glm::dmat4& placement, bool stands_still,
                     const std::string& file, Problems& problems);

// For a surface that covered no texel.
std::string WhyInvisible(const Surface& surface);

}  // namespace kiln::bake
