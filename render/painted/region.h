#pragma once

#include <utility>

#include "render/painted/town.h"

namespace kiln::painted {

// To its edge, and negative within it.
double DistanceTo(const Region& region, const glm::dvec2& place);

// The least and greatest corners of a rectangle that holds it.
std::pair<glm::dvec2, glm::dvec2> BoundsOf(const Region& region);

// From -1 to 1, with a hill or a hollow for about every unit.
double NoiseAt(const glm::dvec2& place, uint32_t salt);

}  // namespace kiln::painted
