// The points of a model at which a simplified mesh is compared with it.
#pragma once

#include <glm/vec3.hpp>

#include <vector>

#include "jobs/lods/mesh.h"
#include "jobs/lods/triangle_tree.h"

namespace kiln::lods {

struct Sample {
  SurfacePoint point;
  glm::vec3 position{0};
  // The unit normal of its triangle's plane.
  glm::vec3 facing{0};
  // A direction from which it can be seen.
  glm::vec3 to_eye{0};
};

// Returns unit vectors that spread evenly over the sphere, from the top down.
std::vector<glm::vec3> SpreadDirections(int count);

// Returns the vertices of the mesh and points spread over its area, less those that cannot be seen from
// outside it. Cut-outs hide nothing. `tree` is the mesh's.
std::vector<Sample> TakeSamples(const TriangleMesh& mesh, const TriangleTree& tree);

// Returns whether a point of `level` would pass for a point of `original` when a shift of `tolerance` cannot
// be seen. It does if it has nearly the same colour, or shows a place in the same picture that is so near.
bool LooksAlike(const TriangleMesh& original, const SurfacePoint& wanted, const TriangleMesh& level,
                const SurfacePoint& found, float tolerance);

}  // namespace kiln::lods
