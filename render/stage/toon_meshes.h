// Characters' poses and effects' triangles, with the attributes of shaders/toon_solid.vert and
// toon_flat.vert.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "render/geometry/surface.h"
#include "render/gl/objects.h"
#include "render/stage/tableau.h"

namespace kiln {

// Keeps poses for the next time that they are struck, by anyone.
class PoseCache {
 public:
  struct Part {
    gl::VertexArray vertices;
    Material material;
  };
  struct Pose {
    std::vector<Part> parts;
    // In the model's own space.
    Box bounds;
  };

  // Valid until the next Trim.
  const Pose& Of(const Actor& actor);
  // Forgets everything once it holds too much.
  void Trim();

 private:
  std::map<std::tuple<const Character*, std::string, int>, Pose> poses_;
  size_t vertices_ = 0;
};

// Nothing if there are no triangles.
std::optional<gl::VertexArray> UploadSolid(const TonedMesh& mesh);

// A sketch's glow, from far to near.
class SortedGlow {
 public:
  explicit SortedGlow(const Sketch& sketch);

  // Draws the triangles that have not been drawn, up to that nearness.
  void DrawUpTo(float nearness);

 private:
  std::optional<gl::VertexArray> vertices_;
  std::vector<float> nearness_;
  int drawn_ = 0;
};

}  // namespace kiln
