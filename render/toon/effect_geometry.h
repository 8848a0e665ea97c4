// What effects draw at one instant, in game space.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "render/core/light.h"
#include "render/geometry/material.h"

namespace kiln {

// Four linear tones, from the core to the rim.
using Palette = std::array<glm::vec3, 4>;

// How a mesh's pixels get their colour. shaders/effect.glsl applies it.
struct EffectPaint {
  enum class Colors {
    // Each pixel takes the tone that its vertices give it.
    kTones,
    // The picture and the vertices' colours are shown as they are.
    kOwn,
    // They are added to what lies behind, as light.
    kOwnAdded,
    // Their brightness picks a tone.
    kCutIntoTones,
  };

  bool operator==(const EffectPaint&) const = default;

  // A solid is opaque, lit and outlined. Anything else is a glow.
  bool solid = false;
  Colors colors = Colors::kTones;
  // With null, the vertices alone give the colours.
  std::shared_ptr<const Image> picture;
  Sampling sampling;
  // Whether the picture has no alpha, so that black must stand for nothing.
  bool is_on_black = false;
  // What tears and dissolves the mesh. With null, it is Kiln's own noise.
  std::shared_ptr<const Image> mask;
};

// The triangles, from any layers, that share a paint and so can be drawn together.
struct EffectMesh {
  bool has_own_colors() const { return paint.colors != EffectPaint::Colors::kTones; }

  EffectPaint paint;
  std::vector<uint32_t> indices;
  std::vector<glm::vec3> positions;
  // Only solids have normals.
  std::vector<glm::vec3> normals;
  // Each vertex's tone, alpha and emission, and 1 if it takes the mask's negative. The tone's whole part,
  // from 0 to 3, picks from the palette.
  std::vector<glm::vec4> looks;
  // The palette's reds, greens and blues.
  std::array<std::vector<glm::vec4>, 3> channels;
  // Each vertex's place in the mask, the level of the mask below which it is cut away, and the tones that it
  // gains towards that cut.
  std::vector<glm::vec4> grains;
  // Only a mesh with its own colours has these two.
  std::vector<glm::vec4> colors;
  std::vector<glm::vec2> uvs;
};

// Each triangle of glow is sorted as if it lay at one point. Equals keep their order.
struct GlowTriangle {
  uint32_t mesh;
  uint32_t first_index;
  glm::vec3 at;
  // What lies on the ground is drawn before everything that stands there.
  bool lies = false;
};

// A change to a character's own materials.
struct Tint {
  glm::vec3 color{0};
  float amount = 0;
  float emission = 0;
  float alpha = 1;
};

struct EffectGeometry {
  std::vector<EffectMesh> meshes;
  std::vector<GlowTriangle> glow;
  std::vector<PointLight> lights;
  // There is a tint for the caster, and then one for each target.
  std::vector<Tint> tints;
};

}  // namespace kiln
