#pragma once

#include "render/painted/town.h"

namespace kiln::painted {

// A flat convex polygon.
using Face = std::vector<glm::dvec3>;

// In its structure's space, turned and moved but not lifted.
std::vector<Face> FacesOf(const Solid& solid);

// About z, then x, and then y.
glm::dvec3 Turned(const glm::dvec3& point, const glm::dvec3& degrees);

}  // namespace kiln::painted
