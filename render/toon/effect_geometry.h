// What effects draw at one instant, in game space.
#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "render/core/light.h"

namespace kiln {

// Four linear tones, from the core to the rim.
using Palette = std::array<glm::vec3, 4>;

// Triangles whose pixels each take one flat tone of a palette.
struct PaletteMesh {
  std::vector<uint32_t> indices;
  std::vector<glm::vec3> positions;
  // Only solids have normals.
  std::vector<glm::vec3> normals;
  // Each vertex's tone, alpha and emission. The tone's whole part, from 0 to 3, picks from the palette.
  std::vector<glm::vec3> looks;
  // The palette's reds, greens and blues.
  std::array<std::vector<glm::vec4>, 3> channels;
};

// A change to a character's own materials.
struct Tint {
  glm::vec3 color{0};
  float amount = 0;
  float emission = 0;
  float alpha = 1;
  // If set, the character keeps the pose that it had this many seconds ago.
  std::optional<double> held_seconds;
};

struct EffectGeometry {
  PaletteMesh solid;
  PaletteMesh glow;
  // Each triangle of `glow` is sorted as if it lay at its point here. Equals keep their order.
  std::vector<glm::vec3> sort_points;
  std::vector<PointLight> lights;
  // There is a tint for the caster, and then one for each target.
  std::vector<Tint> tints;
};

// Returns a point's distance along a view from the south-east. The default is the oblique view.
inline float NearnessOf(const glm::vec3& point, const glm::vec3& to_viewer = {0.5F, 0.5F, 0.70711F}) {
  return to_viewer.x * (point.x + point.y) + to_viewer.z * point.z;
}

}  // namespace kiln
