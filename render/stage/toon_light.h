// The lighting uniforms of shaders/toon.glsl.
#pragma once

#include <vector>

#include "render/geometry/surface.h"
#include "render/gl/objects.h"
#include "render/stage/sketch.h"

namespace kiln {

struct ToonLight {
  // All that falls on level ground.
  glm::vec3 daylight() const { return ambient + sunlight * to_sun.z; }
  void SetOn(const gl::Program& program) const;

  glm::vec3 to_sun;
  glm::vec3 sunlight;
  glm::vec3 ambient;
};

// Those that matter most to a box.
void SetLights(const gl::Program& program, std::vector<PointLight> lights, const Box& box);

}  // namespace kiln
