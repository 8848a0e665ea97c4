#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "formats/gltf/accessors.h"
#include "formats/gltf/materials.h"
#include "render/geometry/model.h"

namespace kiln::gltf {

// Reads meshes as indexed triangles, and adds the materials that they use to `materials`.
class MeshReader {
 public:
  // `variant` is the index of the material variant to wear.
  MeshReader(Accessors& accessors, MaterialReader& material_reader, std::vector<Material>& materials,
             std::optional<int> variant)
      : accessors_(accessors), material_reader_(material_reader), materials_(materials), variant_(variant) {}

  // Primitives that cannot be drawn are reported and left out.
  Mesh Read(const JsonNode& mesh);

 private:
  class Attributes;

  std::optional<Primitive> ReadPrimitive(const JsonNode& node, std::string_view mesh_name);
  // Returns the index of the file's material that the primitive wears.
  std::optional<int> ChooseMaterial(const JsonNode& primitive) const;
  int MaterialFor(const JsonNode& primitive, std::string_view mesh_name);

  Accessors& accessors_;
  MaterialReader& material_reader_;
  std::vector<Material>& materials_;
  std::optional<int> variant_;
  std::map<std::optional<int>, Material> read_materials_;
  // Maps a file's material, with a bit for each map that was dropped from it, to an index into `materials_`.
  std::map<std::pair<std::optional<int>, unsigned>, int> added_materials_;
};

}  // namespace kiln::gltf
