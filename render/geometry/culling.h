#pragma once

#include "render/geometry/model.h"

namespace kiln {

// Finds the closed, inside-out shells of one-sided materials, such as a toon outline's hull, and gives them
// copies of those materials that cull back faces. Other surfaces stay two-sided, since a sprite is seen from
// every side and a missing face is seldom meant. So does a stray: an inside-out piece of a part that is
// mostly the right way out, which surrounds no other piece of it. Culling that would only make it hollow.
void CullInsideOutShells(Model& model);

// Does the same for a format that does not say which materials are one-sided. It culls only a shell that
// surrounds another in its mesh, and only if the mesh has several materials, as one with an outline does.
void CullOutlineHulls(Model& model);

}  // namespace kiln
