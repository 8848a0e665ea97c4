// Builds a structure's proxy geometry from its solids, and projects its painting onto that.
#pragma once

#include "render/painted/heights.h"
#include "render/painted/piece.h"

namespace kiln::painted {

struct Proxy {
  // The mesh, in the town's space. With no painting it has no picture, and keeps the file's widths.
  Piece piece;
  glm::dvec3 origin;
  // The width and height that the mesh, and so its painting, fills along the camera's axes.
  glm::dvec2 frame;
  // The ground that its solids block.
  std::vector<Region> footprints;
  // The mesh's first this many triangles can be seen. The rest face away from the camera.
  int front_triangles;
  // The hub of its sails, if it has any.
  glm::dvec3 hub;
};

Proxy ProxyOf(const Structure& structure, const Town& town, const Heights& heights);

}  // namespace kiln::painted
