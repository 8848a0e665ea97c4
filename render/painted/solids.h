#pragma once

#include "render/painted/town.h"

namespace kiln::painted {

// A flat convex polygon.
using Face = std::vector<glm::dvec3>;

// Returns a solid's faces, turned and moved into its structure's space. `is_lifted` is not applied.
std::vector<Face> FacesOf(const Solid& solid);

// Rotates a point about z, then x, and then y.
glm::dvec3 Turned(const glm::dvec3& point, const glm::dvec3& degrees);

}  // namespace kiln::painted
