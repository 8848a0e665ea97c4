// Draws effects' triangles with shaders/effect.vert.
#pragma once

#include <absl/functional/function_ref.h>

#include "render/core/mesh.h"
#include "render/toon/effect_geometry.h"

namespace kiln {

// One frame's effects, on the device.
class EffectMeshes {
 public:
  // Makes later draws use a pipeline, to whose shader these defines must be added.
  using UseVariant = absl::FunctionRef<void(const std::vector<std::string>& defines)>;

  EffectMeshes(const EffectGeometry& effects, const glm::vec3& to_viewer, gl::Resources& resources);

  void DrawSolids(const gl::Pass& pass, UseVariant use) const;
  // Draws the triangles of glow that have not been drawn yet, from far to near, up to that nearness.
  void DrawGlowUpTo(const gl::Pass& pass, float nearness, UseVariant use);

  // These two boxes are empty if there is nothing of that sort.
  const Box& solid_bounds() const { return solid_bounds_; }
  const Box& glow_bounds() const { return glow_bounds_; }

 private:
  struct Uploaded {
    DrawableMesh mesh;
    std::vector<std::string> defines;
    bool is_solid;
    // How many of its triangles of glow have been drawn.
    int drawn = 0;
  };
  struct SortedTriangle {
    float nearness;
    uint32_t mesh;
    uint32_t first_index;
  };

  std::vector<Uploaded> meshes_;
  std::vector<SortedTriangle> glow_;
  size_t glow_drawn_ = 0;
  Box solid_bounds_;
  Box glow_bounds_;
};

}  // namespace kiln
