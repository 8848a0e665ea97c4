#pragma once

#include "render/geometry/box.h"
#include "render/painted/town.h"

namespace kiln::painted {

// Returns the signed distance to a region's edge, which is negative inside it.
double DistanceTo(const Region& region, const glm::dvec2& place);

Box2 BoundsOf(const Region& region);

// Returns smooth noise from -1 to 1, with a hill or a hollow for about every unit.
double NoiseAt(const glm::dvec2& place, uint32_t salt);

}  // namespace kiln::painted
