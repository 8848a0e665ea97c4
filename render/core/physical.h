// The physical shading model of shaders/physical.glsl, on the CPU.
#pragma once

#include <glm/vec3.hpp>

#include "render/core/light.h"

namespace kiln {

struct SurfacePoint {
  glm::vec3 albedo;
  // A unit vector, with z up.
  glm::vec3 normal;
  // Metallic, roughness and specular. The default is matte.
  glm::vec3 material{0, 1, 0};
};

// Returns the linear light that a point sends towards the viewer, when that share of the sun reaches it.
glm::vec3 ShadePhysical(const SurfacePoint& point, const glm::vec3& to_viewer, const Sky& sky,
                        float sun_visibility = 1);

}  // namespace kiln
