#include "jobs/lods/level_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "formats/picture/picture.h"

namespace kiln::lods {
namespace {

Primitive PrimitiveOf(const Part& part, int material) {
  Primitive primitive{material, part.indices, part.positions, part.normals, part.tangents, part.colors};
  for (const std::vector<glm::vec2>& uvs : part.uvs) {
    if (!uvs.empty()) primitive.uv_sets[0] = uvs;
  }
  return primitive;
}

}  // namespace

absl::StatusOr<std::string> LevelWriter::FileOf(const Image& picture, const std::string& role) {
  const auto [entry, is_new] = files_.try_emplace(&picture);
  if (!is_new) return entry->second;
  entry->second = names_.Of(fmt::format("{}{}.png", role, counts_by_role_[role]++));
  const bool is_opaque = std::ranges::all_of(picture.cells, [](Rgba texel) { return texel.a == 255; });
  KILN_RETURN_IF_ERROR(outputs_.WriteEncoded(entry->second, EncodePng(picture, {.opaque = is_opaque})));
  return entry->second;
}

absl::StatusOr<int> LevelWriter::AddMaterial(const Material& material, gltf::Writer& writer,
                                             std::map<std::string, int>& linked) {
  std::map<MapSlot, int> pictures;
  for (const auto& [slot, role] : {std::pair(kBaseMap, "color"),
                                   {kNormalMap, "normal"},
                                   {kMetalRoughMap, "metal_rough"},
                                   {kOcclusionMap, "occlusion"}}) {
    if (!material.maps[slot].image) continue;
    KILN_ASSIGN_OR_RETURN(const std::string file, FileOf(*material.maps[slot].image, role));
    if (!linked.contains(file)) linked[file] = writer.LinkPicture(file);
    pictures[slot] = linked[file];
  }
  return writer.AddMaterial(material, pictures);
}

absl::Status LevelWriter::Write(const Level& level) {
  gltf::Writer writer("kiln lods");
  std::map<std::string, int> linked;
  std::vector<Primitive> primitives;
  for (const Part& part : level.surface.parts) {
    KILN_ASSIGN_OR_RETURN(const int material,
                          AddMaterial(level.surface.materials[part.material], writer, linked));
    primitives.push_back(PrimitiveOf(part, material));
  }
  const std::string name = names_.Of(level.name);
  writer.AddToScene({.name = name, .mesh = writer.AddMesh(name, primitives)});
  const gltf::SeparateFiles files = writer.FinishGltf(name + ".bin");
  KILN_RETURN_IF_ERROR(outputs_.Write(name + ".gltf", files.gltf));
  return outputs_.Write(name + ".bin", files.bin);
}

}  // namespace kiln::lods
