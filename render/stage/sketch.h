// What effects draw at one instant, in game space.
#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace kiln {

// Four linear tones, from the core to the rim.
using Palette = std::array<glm::vec3, 4>;

// Triangles whose pixels each take one flat tone of a palette.
struct TonedMesh {
  std::vector<uint32_t> indices;
  std::vector<glm::vec3> positions;
  // Only for solids.
  std::vector<glm::vec3> normals;
  // A tone from 0 up to 4, whose whole part picks from the palette; alpha; emission.
  std::vector<glm::vec3> looks;
  // The palette's reds, greens and blues.
  std::array<std::vector<glm::vec4>, 3> channels;
};

struct PointLight {
  glm::vec3 position;
  glm::vec3 color;
  // At its centre, where 1 is about as bright as day.
  float level;
  float range;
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

struct Sketch {
  TonedMesh solid;
  TonedMesh glow;
  // For each triangle of `glow`, how near to the viewer it counts as. Equals keep their order.
  std::vector<float> nearness;
  std::vector<PointLight> lights;
  // For the caster, and then each target.
  std::vector<Tint> tints;
};

// The distance along the view, towards the viewer.
inline float NearnessOf(const glm::vec3& point) { return 0.5F * (point.x + point.y) + 0.70711F * point.z; }

}  // namespace kiln
