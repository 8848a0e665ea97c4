// Turns characters' poses into meshes for shaders/toon_solid.vert.
#pragma once

#include <map>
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
    // The vertices and their bounds are in the model's own space.
    std::vector<glm::vec3> points;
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

}  // namespace kiln
