#pragma once

#include <glm/mat3x2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/image.h"

namespace kiln {

enum class Wrap { kRepeat, kClamp, kMirror };

struct Sampling {
  auto operator<=>(const Sampling&) const = default;  // NOLINT(modernize-use-nullptr): in generated code.

  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  bool nearest = false;
  bool mipmapped = true;
};

struct TextureMap {
  // The image is null if the material has no such map.
  std::shared_ptr<const Image> image;
  Sampling sampling;
  int uv_set = 0;
  glm::mat3x2 uv_transform{1};
};

// Indices into Material::maps. Channels are as in glTF.
enum MapSlot {
  kBaseMap,
  kMetalRoughMap,
  kNormalMap,
  kEmissiveMap,
  kSpecularMap,
  kTransmissionMap,
  kOcclusionMap,
  kMapCount
};

// A metallic-roughness material, in linear light. Each map multiplies its factor. The defaults are glTF's.
struct Material {
  // Returns the alpha below which the surface has holes, for a renderer that cannot blend.
  std::optional<float> Cutoff() const { return blends ? 0.5F : alpha_cutoff; }

  // Removes a map. One that masks emission or transmission takes that with it, or the whole part would glow
  // or turn to glass.
  void DropMap(int slot) {
    maps[slot] = {};
    if (slot == kEmissiveMap) emissive = glm::vec3(0);
    if (slot == kTransmissionMap) transmission = 0;
  }

  std::string name;
  glm::vec4 base_color{1};
  float metallic = 1;
  float roughness = 1;
  // 0.5 is an ordinary dielectric, which reflects 4%.
  float specular = 0.5F;
  // Each channel is within 0..1.
  glm::vec3 emissive{0};
  float emissive_strength = 1;
  float normal_scale = 1;
  // If set, the surface has holes where its alpha is lower.
  std::optional<float> alpha_cutoff;
  // If set, it is see-through by its alpha: that of `base_color` times the picture's and the vertices'.
  bool blends = false;
  // The share of light that passes through where it is not metal, tinted by the base colour.
  float transmission = 0;
  // Whether its file says that its faces are not seen from behind. Only CullInsideOutShells heeds this.
  bool one_sided = false;
  // If set, its faces are not drawn from behind, and enclose nothing.
  bool culls_back_faces = false;
  // If set, `emissive` is multiplied by the base colour.
  bool unlit = false;
  // If set, it leaves no debris when its object breaks, as leaves and flames do.
  bool vanishes = false;
  std::array<TextureMap, kMapCount> maps;
  // If not empty, the pixel style paints it in these colours, which run from dark to light.
  std::vector<Rgba> ramp;
  // It has a bit for each of a bake's tint rules that applies to it.
  uint8_t tint_rules = 0;
};

}  // namespace kiln
