// Blends sheets' quads over a picture that has depths, texel for texel. Scenes and the toon stage share it.
#pragma once

#include <map>
#include <span>

#include "render/core/camera.h"
#include "render/core/light.h"
#include "render/gl/pass.h"
#include "render/sheets/playing.h"

namespace kiln {

struct SheetView {
  // This must be a sheared camera.
  const Camera& camera;
  // Nothing is drawn outside this part of the picture.
  Rect cell;
  Sky sky;
  std::span<const PointLight> lights;
};

class SheetRenderer {
 public:
  // Draws one plane's quads from far to near, testing depth but writing none. The sheets must outlive this.
  void Draw(gl::Pass& pass, std::span<const SheetQuad> quads, Plane plane, const SheetView& view);

 private:
  struct Textures {
    gl::Texture colors;
    gl::Texture glow;
    gl::Texture heights;
  };

  const Textures& TexturesOf(const Sheet& sheet);

  std::map<const Sheet*, Textures> textures_;
};

}  // namespace kiln
