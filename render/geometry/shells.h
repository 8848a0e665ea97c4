#pragma once

#include <cstdint>
#include <vector>

#include "render/geometry/surface.h"

namespace kiln {

// A surface's connected pieces. Vertices at one place count as joined, whatever their part or normal.
struct Shells {
  // The index of each vertex's shell, by part and then by vertex.
  std::vector<std::vector<uint32_t>> of_vertex;
  // Whether each shell is closed, which means that no edge of it is a boundary.
  std::vector<bool> closed;
};

Shells FindShells(const Surface& surface);

struct ShellShape {
  Box bounds;
  // This is negative if the faces point inwards. An open shell counts as a cone from the surface's middle.
  double volume = 0;
  // Whether it is closed, and all of its faces point inwards.
  bool inside_out = false;
};

struct ShellShapes {
  // The index into `shapes` of each vertex's shell, by part and then by vertex.
  std::vector<std::vector<uint32_t>> of_vertex;
  std::vector<ShellShape> shapes;
};

// Finds and measures the shells. A vertex that no triangle uses may be a shell of its own, with empty bounds.
ShellShapes MeasureShells(const Surface& surface);

}  // namespace kiln
