#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <vector>

#include "jobs/lods/mesh.h"

namespace kiln::lods {

// The measurements of one connected piece of a mesh.
struct Shape {
  float Length() const;
  // Returns about how wide it is: the width of a strip, or the girth of a rod.
  float Breadth() const { return area / Length(); }
  // Returns whether it is an open sheet whose triangles face much the same way.
  bool IsSheet() const;

  Box bounds;
  uint32_t triangles = 0;
  float area = 0;
  // The centre of its area.
  glm::vec3 centre{0};
  // The sum of its triangles' AreaNormal.
  glm::vec3 area_normal{0};
  // The part of its area that its material cuts away.
  float cut_area = 0;
};

// Returns a shape for each value of Vertex::shell, up to the highest. One that the mesh lacks has no
// triangles.
std::vector<Shape> MeasureShapes(const TriangleMesh& mesh);

}  // namespace kiln::lods
