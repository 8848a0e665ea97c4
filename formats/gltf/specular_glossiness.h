// Converts KHR_materials_pbrSpecularGlossiness, which older Sketchfab and Substance exports use.
#pragma once

#include <glm/vec3.hpp>

#include <cstdint>

#include "render/geometry/material.h"

namespace kiln::gltf {

// What a dielectric reflects head-on, at a specular level of 0.5.
inline constexpr float kDielectricReflectance = 0.04F;

// The half of that model which is not the diffuse colour, in linear light.
struct SpecularGlossiness {
  glm::vec3 specular{1};
  float glossiness = 1;
  // The specular colour in sRGB, with glossiness as alpha.
  TextureMap map;
};

// Returns the most texels that ConvertToMetallicRoughness would allocate.
int64_t TexelsToConvert(const SpecularGlossiness& gloss, const Material& material);

// Turns a material whose base colour and picture are the diffuse ones into metallic-roughness. Fails if the
// colour of metal would have to come from two pictures that lie differently on the mesh.
[[nodiscard]] bool ConvertToMetallicRoughness(const SpecularGlossiness& gloss, Material& material);

}  // namespace kiln::gltf
