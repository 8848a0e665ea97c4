// Makes a Model of a MagicaVoxel file.
#include "formats/model/reader.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

#include <map>

#include "formats/limits.h"
#include "formats/model/budget.h"
#include "formats/model/factors.h"
#include "formats/vox/mesher.h"
#include "image/color.h"

namespace kiln {
namespace vox {
namespace {

// A voxel is a tenth of a unit, as in MagicaVoxel's own exports. The columns are where its axes go in glTF's.
constexpr glm::dmat3 kToGltf(0.1, 0, 0, 0, 0, -0.1, 0, 0.1, 0);

// Returns the first of the keys that the material has, as a number. Each version of the program has its own.
double NumberOf(const Attributes& material, std::initializer_list<const char*> keys, double fallback) {
  for (const char* key : keys) {
    double value = 0;
    if (material.contains(key) && absl::SimpleAtod(material.at(key), &value)) return value;
  }
  return fallback;
}

// Colours are in the vertices, so that a whole palette needs only one material.
Material MaterialOf(const Document& document, int index) {
  Material material{.name = document.MaterialName(index), .metallic = 0};
  if (!document.materials.contains(index)) return material;
  const Attributes& given = document.materials.at(index);
  const std::string& type = given.at("_type");
  material.roughness = ClampToUnit(NumberOf(given, {"_rough"}, 0.1));
  if (type == "_metal" || type == "_blend")
    material.metallic = ClampToUnit(NumberOf(given, {"_metal", "_weight"}, 0));
  if (type == "_glass" || type == "_blend")
    material.transmission = ClampToUnit(NumberOf(given, {"_trans", "_alpha", "_weight"}, 0));
  if (type == "_emit") {
    constexpr double kMostPower = 4;
    const double power = kMostPower * ClampToUnit(NumberOf(given, {"_flux"}, 0) / kMostPower);
    const double strength = ClampToUnit(NumberOf(given, {"_emit", "_weight"}, 0)) * (1 + power);
    SetEmission(glm::dvec3(DecodeSrgb(document.palette[index])), material, strength);
  }
  return material;
}

class SceneBuilder {
 public:
  SceneBuilder(const Document& document, const ModelFile& file, Problems& problems)
      : document_(document), file_(file), problems_(problems), budget_(file.path, problems) {
    for (const auto& [index, attributes] : document.materials)
      is_clear_[index] = MaterialOf(document, index).transmission > 0;
  }

  Model Build() && {
    const int root = AddNode({.local = kToGltf});
    model_.scenes = {{root}};
    if (document_.nodes.contains(0)) {
      AddScene(root);
    } else if (!document_.volumes.empty()) {
      // Without a scene, any further volumes are frames of an animation. The first stands on the origin.
      PlaceVolume(0, glm::dvec3(document_.volumes[0].size) * glm::dvec3(0.5, 0.5, 0), root);
    }
    return std::move(model_);
  }

 private:
  int AddNode(Node node) {
    node.rest = Trs::Of(node.local);
    model_.order.push_back(static_cast<int>(model_.nodes.size()));
    model_.nodes.push_back(std::move(node));
    return model_.order.back();
  }

  bool IsHidden(const SceneNode& node) const {
    const auto layer = document_.layers.find(node.layer);
    return node.is_hidden || (layer != document_.layers.end() && layer->second.contains("_hidden") &&
                              layer->second.at("_hidden") == "1");
  }

  void AddScene(int root) {
    struct Visit {
      int id;
      int parent;
      size_t depth;
    };
    std::vector<Visit> visits = {{0, root, 0}};
    for (size_t i = 0; i < visits.size() && !problems_.has_errors(); ++i) {
      const auto [id, parent, depth] = visits[i];
      const Place place{file_.path, fmt::format("node {}", id)};
      if (!document_.nodes.contains(id))
        return problems_.Error("bad-index", place,
                               "the scene names this node, which is not there; save the file again");
      const SceneNode& source = document_.nodes.at(id);
      if (depth > document_.nodes.size())
        return problems_.Error("bad-hierarchy", place, "it lies within itself; save the file again");
      if (visits.size() + source.children.size() > limits::kVoxNodes)
        return problems_.Error("too-large", place,
                               fmt::format("the scene has over {} nodes; split it", limits::kVoxNodes));
      const int node = AddNode(
          {.name = source.name, .parent = parent, .local = source.transform, .visible = !IsHidden(source)});
      for (const int child : source.children) visits.push_back({child, node, depth + 1});
      if (!source.volume) continue;
      if (static_cast<size_t>(*source.volume) >= document_.volumes.size())
        return problems_.Error("bad-index", place, "its model is not there; save the file again");
      // A shape turns about its middle, which is rounded down to a voxel's corner.
      PlaceVolume(*source.volume, document_.volumes[*source.volume].size / 2, node);
    }
  }

  void PlaceVolume(int volume, const glm::dvec3& pivot, int parent) {
    if (file_.parts.meshes == ModelParts::Meshes::kSkipped) return;
    const auto [entry, is_new] = meshes_.try_emplace(volume, model_.meshes.size());
    if (is_new) model_.meshes.push_back(MeshOf(document_.volumes[volume]));
    const Mesh& mesh = model_.meshes[entry->second];
    for (size_t i = 0; i < mesh.primitives.size() && !is_new; ++i)
      budget_.AddGeometry(std::ssize(mesh.primitives[i].indices) / 3,
                          std::ssize(mesh.primitives[i].positions));
    if (!mesh.primitives.empty())
      AddNode({.parent = parent,
               .local = glm::translate(glm::dmat4(1), glm::dvec3(document_.volumes[volume].low) - pivot),
               .mesh = entry->second});
  }

  Mesh MeshOf(const Volume& volume) {
    if ((cells_ += int64_t{volume.extent().x} * volume.extent().y * volume.extent().z) > limits::kVoxCells) {
      problems_.Error("too-large", {file_.path},
                      fmt::format("its models' boxes have over {} cells; split it", limits::kVoxCells));
      return {};
    }
    std::map<int, Primitive> by_material;
    FindFaces(volume, is_clear_, [&](const Face& face) {
      AddFace(face, by_material[MaterialFor(face.palette_index)]);
      return budget_.AddGeometry(2, 4);
    });
    Mesh mesh;
    for (auto& [material, primitive] : by_material)
      mesh.primitives.emplace_back(std::move(primitive)).material = material;
    return mesh;
  }

  void AddFace(const Face& face, Primitive& primitive) const {
    for (const uint32_t corner : {0, 1, 2, 0, 2, 3})
      primitive.indices.push_back(primitive.positions.size() + corner);
    primitive.positions.insert(primitive.positions.end(), face.corners.begin(), face.corners.end());
    primitive.normals.insert(primitive.normals.end(), 4, face.normal);
    primitive.colors.insert(primitive.colors.end(), 4,
                            {DecodeSrgb(document_.palette[face.palette_index]), 1});
  }

  int MaterialFor(int palette_index) {
    const int key = document_.materials.contains(palette_index) ? palette_index : 0;
    const auto [entry, is_new] = materials_.try_emplace(key, model_.materials.size());
    if (is_new) model_.materials.push_back(MaterialOf(document_, key));
    return entry->second;
  }

  const Document& document_;
  const ModelFile& file_;
  Problems& problems_;
  ModelBudget budget_;
  std::array<bool, 256> is_clear_{};
  int64_t cells_ = 0;
  Model model_;
  // The model's mesh for each volume, and its material for each palette index that has its own, or for 0.
  std::map<int, int> meshes_;
  std::map<int, int> materials_;
};

}  // namespace
}  // namespace vox

Model ReadVox(const ModelFile& file, Problems& problems) {
  const std::optional<vox::Document> document = vox::ReadDocument(file.bytes, file.path, problems);
  return document ? vox::SceneBuilder(*document, file, problems).Build() : Model();
}

}  // namespace kiln
