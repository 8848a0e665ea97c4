#pragma once

#include <span>

#include "render/geometry/model.h"
#include "render/geometry/surface.h"

namespace kiln {

// Moves a part as a whole, with its normals and tangents. A mirror leaves its triangles facing outwards.
void Move(Part& part, const glm::dmat4& matrix);

// Moves each vertex of a part made from `primitive` by its joints. Vertices with no joint follow `node`.
void Deform(Part& part, const Primitive& primitive, std::span<const glm::dmat4> joints,
            const glm::dmat4& node);

}  // namespace kiln
