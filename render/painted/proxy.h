// Stands a structure's solids up, and lays its painting over them.
#pragma once

#include "render/painted/heights.h"
#include "render/painted/piece.h"

namespace kiln::painted {

struct Proxy {
  // In the town's space. With no painting it has no picture, and keeps the widths that were typed.
  Piece piece;
  glm::dvec3 origin;
  // The width and height that it fills along the camera's axes, and so does its painting.
  glm::dvec2 frame;
  // Where the solids that reach the ground stand.
  std::vector<Region> footprints;
  // The piece's first so many. The rest face away from the rig.
  int front_triangles;
  // That of its sails, if it has any.
  glm::dvec3 hub;
};

Proxy ProxyOf(const Structure& structure, const Town& town, const Heights& heights);

}  // namespace kiln::painted
