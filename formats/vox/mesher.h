#pragma once

#include <array>
#include <functional>

#include "formats/vox/document.h"

namespace kiln::vox {

// A rectangle of voxels' faces that have one colour.
struct Face {
  // They run anticlockwise as seen from outside, and are measured in voxels from Volume::low.
  std::array<glm::ivec3, 4> corners;
  glm::ivec3 normal;
  int palette_index;
};

// Passes on the volume's outer faces, joined into rectangles, until `take` returns false. A solid face is
// also outer if it lies against a voxel whose index `is_clear`.
void FindFaces(const Volume& volume, const std::array<bool, 256>& is_clear,
               const std::function<bool(const Face&)>& take);

}  // namespace kiln::vox
