// Reads a surface's material on the CPU.
#pragma once

#include <functional>
#include <span>

#include "render/geometry/surface.h"

namespace kiln {

// The map must have a picture.
Rgba NearestTexel(const TextureMap& map, glm::vec2 uv);

// A point of one of a part's triangles.
struct SurfaceSample {
  // Returns the nearest texel of one of the material's maps, or white if it has no such map.
  Rgba Texel(MapSlot slot) const;
  // Returns the linear colour and the alpha.
  glm::vec4 BaseColor() const;

  const Part& part;
  const Material& material;
  // Where the triangle's indices start, and the point's barycentric coordinates.
  size_t first;
  glm::vec3 shares;
};

// Calls `visit` for a few thousand points that are spread evenly over the surfaces, and at least one of each
// triangle. It also passes the share of their area that the point stands for.
void ForEachSample(std::span<const Surface> surfaces,
                   const std::function<void(const SurfaceSample&, float)>& visit);

}  // namespace kiln
