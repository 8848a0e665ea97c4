// A model as a parallel camera sees it from any side, before it is lit.
#pragma once

#include "render/bake/subsample_renderer.h"

namespace kiln {

// In the model's own axes, which are right-handed.
struct Outlook {
  glm::dvec3 Towards() const;
  // From -1 to 1 across and down the picture, and a depth from 0 at the back to 1 at the front.
  glm::dmat4 ModelToClip() const;

  glm::dvec3 centre;
  // Unit vectors, at a right angle.
  glm::dvec3 right;
  glm::dvec3 up;
  // Half of what is seen: across, up and in depth.
  glm::dvec3 reach;
};

struct Snapshot {
  // Where a subsample lies, in the model.
  glm::vec3 PointAt(int x, int y) const;
  glm::vec3 AlbedoAt(size_t index) const;
  glm::vec3 NormalAt(size_t index) const;
  int width() const { return samples.window.width * samples.factor; }
  int height() const { return samples.window.height * samples.factor; }

  Subsamples samples;
  glm::mat4 clip_to_model;
};

// `size` is in texels, and `renderer` must have room for `factor` subsamples along each.
Snapshot TakeSnapshot(SubsampleRenderer& renderer, const Outlook& outlook, glm::ivec2 size, int factor);

}  // namespace kiln
