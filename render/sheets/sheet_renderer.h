// Blends sheets' quads over a picture that has depths, texel for texel. Scenes and the toon stage share it.
#pragma once

#include <map>
#include <span>

#include "render/gl/device.h"
#include "render/sheets/playing.h"
#include "render/stage/toon_light.h"

namespace kiln {

struct SheetView {
  glm::ivec2 picture_size;
  // Nothing is drawn outside it.
  Rect cell;
  // Where the game's origin lands in the picture.
  glm::ivec2 origin;
  Projection projection;
  // A point's depth is x + y times its height.
  glm::dvec2 depth_of_height;
  ToonLight light;
  std::span<const PointLight> lamps;
};

class SheetRenderer {
 public:
  static absl::StatusOr<SheetRenderer> Create(gl::Device& device);

  // Draws the quads of one plane, from far to near, into the pass that has begun. It tests depth and writes
  // none. Their sheets must outlive this.
  void Draw(std::span<const SheetQuad> quads, Plane plane, const SheetView& view);

 private:
  struct Textures {
    gl::Texture colors;
    gl::Texture glow;
  };

  explicit SheetRenderer(const gl::Program* program) : program_(program) {}

  const Textures& TexturesOf(const Sheet& sheet);
  void DrawQuad(const SheetQuad& quad, const SheetView& view);

  const gl::Program* program_;
  gl::VertexArray quad_{"sheet", std::array<uint32_t, 6>{0, 1, 2, 2, 1, 3}};
  std::map<const Sheet*, Textures> textures_;
};

}  // namespace kiln
