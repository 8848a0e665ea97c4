#pragma once

#include <glm/mat4x4.hpp>

#include "render/bake/subsample_renderer.h"

namespace kiln::pixel {

// What the light sees of a model.
class ShadowMap {
 public:
  // Draws the map. `view` places and turns the surface, and its camera gives the size of a texel.
  ShadowMap(SubsampleRenderer& renderer, const Surface& surface, const SubsampleRenderer::View& view,
            const glm::dvec3& to_light);

  // Returns the share of the light that reaches a point, which is in game space and measured in texels.
  float Visibility(const glm::vec3& point, const glm::vec3& normal) const;

 private:
  // Takes such a point to the map's cells and depths.
  glm::mat4 to_map_;
  Grid<float> depths_;
};

}  // namespace kiln::pixel
