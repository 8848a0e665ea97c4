#pragma once

#include "render/core/camera.h"
#include "render/core/light.h"
#include "render/gl/pass.h"

namespace kiln {

struct ToonGroundUniforms;

// The lit meadow that every cell of a toon stage stands on.
class StageGround {
 public:
  // A stage may shake by this many texels on each axis.
  static constexpr int kMaxShake = 32;

  StageGround(glm::ivec2 cell_size, const Projection& projection, const Sky& sky);

  // Returns the offset from a cell's pixels to their texels. Its pixel `middle` shows the screen point
  // `focus`.
  glm::ivec2 OffsetFor(glm::ivec2 middle, glm::ivec2 focus) const;
  void CopyTo(const gl::Texture& picture, const Rect& area, glm::ivec2 offset) const;

  // The rest are only for a view in which height gives position.
  // Binds the ground for shaders/toon_ground.frag, and returns that shader's uniforms.
  ToonGroundUniforms Bind(const gl::Pass& pass, const Camera& camera, glm::ivec2 offset) const;
  // Adds the pool of light under a lamp.
  void DrawPool(gl::Pass& pass, const PointLight& light, const Camera& camera,
                const ToonGroundUniforms& uniforms) const;

 private:
  Sky sky_;
  // The length of a tile on the ground, when it is laid across the screen and down it.
  glm::vec2 texels_per_tile_;
  // How far above or below the ground a level view may look, in texels. It is 0 for any other view.
  int headroom_;
  gl::Texture lit_;
};

}  // namespace kiln
