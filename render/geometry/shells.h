#pragma once

#include <cstdint>
#include <vector>

#include "render/geometry/surface.h"

namespace kiln {

// A surface's connected pieces. Vertices at one place count as joined, whatever their part or normal.
struct Shells {
  // By part and vertex.
  std::vector<std::vector<uint32_t>> of_vertex;
  // By shell: whether no edge of it is a rim.
  std::vector<bool> closed;
};

Shells FindShells(const Surface& surface);

struct ShellShape {
  Box bounds;
  // Negative if its faces point inwards. For an open shell, it is that of a cone from the surface's middle.
  double volume = 0;
  // Whether it is closed, and all of its faces point inwards.
  bool inside_out = false;
};

struct ShellShapes {
  // By part and vertex, an index into `shapes`.
  std::vector<std::vector<uint32_t>> of_vertex;
  std::vector<ShellShape> shapes;
};

// A vertex that no triangle uses may be a shell of its own, with empty bounds.
ShellShapes MeasureShells(const Surface& surface);

}  // namespace kiln
