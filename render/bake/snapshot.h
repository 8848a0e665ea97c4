// A model as an orthographic camera sees it, before it is lit.
#pragma once

#include "render/bake/subsample_renderer.h"

namespace kiln {

// Positions and normals are in the model's own axes. An index counts subsamples in rows from the top.
struct Snapshot {
  glm::vec3 PointAt(int x, int y) const;
  glm::vec3 AlbedoAt(size_t index) const;
  glm::vec3 NormalAt(size_t index) const;

  Subsamples samples;
  glm::mat4 clip_to_model;
};

// Draws `size` texels. `renderer` must have room for `factor` subsamples along each.
Snapshot TakeSnapshot(SubsampleRenderer& renderer, const Camera& camera, glm::ivec2 size, int factor);

}  // namespace kiln
