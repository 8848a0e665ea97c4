// Turns characters' poses and effects' triangles into meshes for shaders/toon_solid.vert and toon_glow.vert.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "render/core/mesh.h"
#include "render/toon/stage.h"

namespace kiln {

// Keeps each pose's meshes for the next time that any actor strikes it.
class PoseCache {
 public:
  struct Part {
    DrawableMesh mesh;
    Material material;
  };
  struct Pose {
    std::vector<Part> parts;
    // The bounds are in the model's own space.
    Box bounds;
  };

  // Returns an actor's pose, which stays valid until the next Trim.
  const Pose& Of(const Actor& actor, gl::Resources& resources);
  // Forgets everything once it holds too much.
  void Trim();

 private:
  std::map<std::tuple<const Character*, std::string, int>, Pose> poses_;
  size_t vertices_ = 0;
};

// Vertices that have no normal take their triangles', on the side that faces the viewer.
DrawableMesh UploadSolid(const PaletteMesh& mesh, const glm::vec3& to_viewer);

// The translucent triangles of effects, sorted from far to near.
class SortedGlow {
 public:
  SortedGlow(const EffectGeometry& effects, const glm::vec3& to_viewer);

  // Draws the triangles that have not been drawn yet, up to that nearness.
  void DrawUpTo(const gl::Pass& pass, float nearness);

 private:
  std::optional<DrawableMesh> mesh_;
  std::vector<float> nearness_;
  int drawn_ = 0;
};

}  // namespace kiln
