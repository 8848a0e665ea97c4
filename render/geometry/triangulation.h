#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace kiln {

// Appends the triangles of a polygon, as positions in `corners`, wound as it is. It may be concave, not quite
// flat, or joined to its holes by doubled edges. There are always two triangles fewer than corners, even if
// it crosses itself. The time grows with the square of the corners.
void Triangulate(std::span<const glm::vec3> corners, std::vector<uint32_t>& triangles);

// The normal points away from the side that sees the polygon run clockwise. Its length is twice the area.
glm::dvec3 PolygonNormal(std::span<const glm::vec3> corners);

}  // namespace kiln
