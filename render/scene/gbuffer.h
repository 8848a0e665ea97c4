#pragma once

#include <map>

#include "render/gl/pass.h"
#include "render/scene/animator.h"

namespace kiln {

// Holds what is nearest to the viewer at each pixel.
//
// A texel of surfaces() is all that a pixel needs of its neighbours, so that each takes one fetch:
//   x: the albedo's three bytes, and a coverage from shaders/gbuffer.glsl
//   y: the normal, and the high byte of the sprite's id, which is 0 for ground
//   z: metallic, roughness and specular, and the id's low byte
//   w: the height, as a float
// A texel of emissions() is a linear colour and its scale.
class GBuffer {
 public:
  // The cels' atlas must fit a texture, and the animator must outlive the buffer.
  GBuffer(gl::Device& device, const Cels& cels, const SceneAnimator& animator, glm::ivec2 size);

  void Draw(const SceneState& state);

  const gl::Texture& surfaces() const { return frame_.surfaces; }
  const gl::Texture& emissions() const { return frame_.emissions; }
  const gl::Texture& depths() const { return frame_.depths; }

 private:
  struct Layers {
    explicit Layers(glm::ivec2 size);

    gl::Texture surfaces;
    gl::Texture emissions;
    gl::Texture depths;
  };

  // Clears the backdrop and draws the still instances into it, or else draws the others into the frame.
  void DrawInstances(const SceneState& state, const Rect& view, bool still) const;

  gl::Device* device_;
  const SceneAnimator* animator_;
  gl::Texture atlas_;
  // Ids, from 1 to 65,535, let the outline tell sprites apart. Copies of a sprite, as in a wall, share one.
  std::map<const Sprite*, int> ids_;
  Layers frame_;
  // The backdrop holds what never changes. It has a margin, so that most frames need only copy it.
  Layers backdrop_;
  Rect backdrop_view_;
};

}  // namespace kiln
