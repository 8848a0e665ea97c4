#include "formats/model/reader.h"

#include <fmt/core.h>

#include <map>

#include "formats/fbx/clips.h"
#include "formats/fbx/geometry.h"
#include "formats/fbx/materials.h"
#include "formats/fbx/skins.h"
#include "formats/fbx/transform.h"
#include "render/geometry/pose.h"

namespace kiln::fbx {
namespace {

using Materials = std::vector<const SourceMaterial*>;

class SceneReader {
 public:
  SceneReader(const Document& document, const ModelFile& file, PictureCache& pictures)
      : document_(document),
        file_(file),
        builder_(file, pictures, document.problems()),
        model_(builder_.model()),
        arrays_(document, builder_.budget()),
        textures_(document, file.path) {}

  Model Read() && {
    AddNodes();
    if (file_.parts.meshes != ModelParts::Meshes::kSkipped) AddMeshes();
    const std::vector<const Object*> stacks = ListStacks(document_);
    for (const Object* stack : stacks) {
      Clip clip{ClipName(stack->name, model_.clips.size(), stacks.size(), file_.path)};
      if (file_.parts.WantsClip(clip.name)) clip.curves = ReadCurves(*stack, nodes_, arrays_);
      model_.clips.push_back(std::move(clip));
    }
    return std::move(builder_).Finish();
  }

 private:
  void AddNodes() {
    const glm::dmat4 conversion = ToMetresWithYUp(document_.settings());
    const int top = builder_.AddNode({.local = conversion, .rest = Trs::Of(conversion)});
    // Users hide and attach to the root by the name that the FBX SDK gives it.
    const int root = builder_.AddNode({.name = "RootNode", .parent = top});
    for (const SceneNode& source : ListNodes(document_)) {
      const Trs rest = Transform(*source.model).Combined();
      ImportedNode& node = nodes_.emplace_back(ImportedNode{source});
      node.index = builder_.AddNode({.name = source.model->name,
                                     .parent = source.parent < 0 ? root : nodes_[source.parent].index,
                                     .local = rest.Matrix(),
                                     .rest = rest,
                                     .scale_inheritance = InheritanceOf(*source.model),
                                     .visible = source.visible,
                                     .inherits_visibility = source.inherits_visibility});
      if (source.drawn) node.channels = ReadShapeChannels(*source.geometry, arrays_);
      skeleton_.nodes[source.model] = node.index;
    }
    skeleton_.rest = WorldTransforms(model_, RestPose(model_));
  }

  void AddMeshes() {
    std::vector<std::string> left_out;
    for (const ImportedNode& node : nodes_) {
      if (node.geometry == nullptr) continue;
      if (node.geometry->subclass() == "Mesh") {
        node.drawn ? AddMesh(node) : left_out.push_back(node.model->name);
      } else if (node.drawn) {
        ReportOtherGeometry(node);
      }
    }
    builder_.RequireDrawnMesh(left_out);
  }

  void ReportOtherGeometry(const ImportedNode& node) const {
    const std::string_view subclass = node.geometry->subclass();
    const Place place = document_.PlaceOf(*node.geometry->record);
    // A rig's controls are NURBS curves, which no renderer draws.
    if (subclass == "NurbsCurve" || subclass == "Boundary") return;
    if (subclass == "Line") return WarnOfLines(place, document_.problems());
    document_.problems().Error("unsupported-feature", place,
                               fmt::format("\"{}\" is a {}, which Kiln does not read; convert it to polygons",
                                           node.model->name, subclass));
  }

  void AddMesh(const ImportedNode& node) {
    const Materials materials = MaterialsOf(*node.model);
    const glm::dmat4 offset = GeometricTransformOf(*node.model);
    // Instances share a mesh, but a skin belongs to one node.
    const bool skinned = !node.geometry->SourcesOf("Deformer", "Skin").empty();
    const auto [entry, is_new] =
        meshes_.try_emplace({node.geometry, materials, skinned ? node.index : kNone}, kNone);
    if (is_new) entry->second = BuildMesh(node, materials, offset);
    if (entry->second == kNone) return;
    builder_.PlaceMesh(entry->second, node.index);
    Node& added = model_.nodes[node.index];
    if (added.skin == kNone && offset != glm::dmat4(1)) added.instances = {offset};
    for (const ShapeChannel& channel : node.channels)
      channel.AppendWeights(channel.rest_percent(), added.morph_weights);
  }

  // Returns the new mesh's index, or kNone if it has no faces.
  int BuildMesh(const ImportedNode& node, const Materials& materials, const glm::dmat4& offset) {
    const Object& geometry = *node.geometry;
    ModelBuilder::BuiltMesh built = builder_.Build(ReadPolygons(geometry, materials, arrays_), materials,
                                                   node.model->name, document_.PlaceOf(*geometry.record));
    if (built.mesh.primitives.empty()) return kNone;
    ShapeChannel::RestFacings rest_facings;
    for (const ShapeChannel& channel : node.channels) {
      channel.AppendTargets(channel.rest_percent() != 0 || !file_.parts.clips.empty(), arrays_, built,
                            rest_facings);
    }
    if (std::optional<Skin> skin = ReadSkin(geometry, node.index, offset, skeleton_, arrays_, built)) {
      model_.nodes[node.index].skin = static_cast<int>(model_.skins.size());
      model_.skins.push_back(*std::move(skin));
    }
    model_.meshes.push_back(std::move(built.mesh));
    return static_cast<int>(model_.meshes.size()) - 1;
  }

  Materials MaterialsOf(const Object& model) {
    Materials materials;
    for (const Object* material : model.SourcesOf("Material")) {
      if (!materials_.contains(material))
        materials_[material] = ReadMaterial(*material, document_, textures_);
      materials.push_back(&materials_[material]);
    }
    if (materials.empty()) materials.push_back(&DefaultMaterial());
    return materials;
  }

  const Document& document_;
  const ModelFile& file_;
  ModelBuilder builder_;
  Model& model_;
  Arrays arrays_;
  TextureReader textures_;
  std::vector<ImportedNode> nodes_;
  Skeleton skeleton_;
  std::map<const Object*, SourceMaterial> materials_;
  // Each mesh's index, by geometry, materials and, if it is skinned, node.
  std::map<std::tuple<const Object*, Materials, int>, int> meshes_;
};

}  // namespace
}  // namespace kiln::fbx

kiln::Model kiln::ReadFbx(const ModelFile& file, PictureCache& pictures, Problems& problems) {
  const std::unique_ptr<const fbx::Document> document = fbx::Document::Open(file.bytes, file.path, problems);
  return document ? fbx::SceneReader(*document, file, pictures).Read() : Model();
}
