#pragma once

#include <array>
#include <map>

#include "render/gl/device.h"
#include "render/gl/objects.h"
#include "render/scene/director.h"

namespace kiln {

// What is nearest to the viewer at each pixel. shaders/scene.glsl has the layout.
class GBuffer {
 public:
  // The director must outlive it. OutOfRange if the cels fit no texture.
  static absl::StatusOr<GBuffer> Create(gl::Device& device, const Cels& cels, const Director& director,
                                        glm::ivec2 size);

  void Draw(const Moment& moment);

  const gl::Texture& surfaces() const { return frame_.textures[0]; }
  const gl::Texture& positions() const { return frame_.textures[1]; }
  const gl::Texture& depths() const { return frame_.textures[2]; }

  // Sets the uniforms of shaders/scene.glsl.
  void SetView(const gl::Program& program, const Rect& view) const;

 private:
  struct Target {
    explicit Target(glm::ivec2 size);

    std::array<gl::Texture, 3> textures;
    gl::Framebuffer framebuffer;
  };

  GBuffer(const Cels& cels, const Director& director, glm::ivec2 size);

  void DrawBackdrop(const Moment& moment);
  // Into the pass that has begun: the pieces that are still, or else the others.
  void DrawPieces(const Moment& moment, const Rect& view, bool still) const;

  const Director* director_;
  Projection projection_;
  const gl::Program* plain_ = nullptr;
  const gl::Program* ragged_ = nullptr;
  gl::Texture atlas_;
  // From 1 to 65,535, for the outline to tell sprites apart. The copies of one, as along a wall, share
  // theirs.
  std::map<const Sprite*, int> ids_;
  Target frame_;
  // What never changes, drawn with a margin, so that most frames need only copy it.
  Target backdrop_;
  Rect backdrop_view_;
};

}  // namespace kiln
