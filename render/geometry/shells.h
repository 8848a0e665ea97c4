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

}  // namespace kiln
