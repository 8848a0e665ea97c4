#include "render/core/mesh.h"

namespace kiln {
namespace {

// Supersampling filters too, so a material's levels are chosen two steps sharp. That also keeps the cells of
// a palette texture from bleeding into each other on faces that are seen nearly edge-on.
constexpr float kMaterialLevelBias = -2;

std::vector<gl::Attribute> AttributesOf(const MeshData& data) {
  std::vector<gl::Attribute> attributes = {data.positions, data.normals, data.tangents, data.colors};
  attributes.insert(attributes.end(), data.uvs.begin(), data.uvs.end());
  attributes.insert(attributes.end(), data.custom.begin(), data.custom.end());
  return attributes;
}

TextureUse UseOf(const Material& material, int slot) {
  if (slot == kBaseMap && material.Cutoff()) return TextureUse::kCutOut;
  return slot == kBaseMap || slot == kEmissiveMap ? TextureUse::kColor : TextureUse::kData;
}

}  // namespace

DrawableMesh::DrawableMesh(std::string_view label, const MeshData& data)
    : vertices_(label, data.indices, AttributesOf(data)) {
  for (const glm::vec3& position : data.positions) bounds_.Include(position);
}

void DrawableMesh::AddMap(gl::Resources& resources, const Material& material, int slot) {
  const TextureMap& map = material.maps[slot];
  if (!map.image) return;
  AddTexture(slot, resources.GetTexture(map.image, UseOf(material, slot)),
             {.sampling = map.sampling, .level_bias = kMaterialLevelBias});
}

void DrawableMesh::DrawIndices(const gl::Pass& pass, int first, int count) const {
  for (const Binding& binding : textures_) pass.Bind(binding.unit, *binding.texture, binding.filtering);
  pass.Draw(vertices_, first, count);
}

}  // namespace kiln
