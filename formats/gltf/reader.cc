#include "formats/model/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/gltf/check/schema.h"
#include "formats/gltf/clips.h"
#include "formats/gltf/container.h"
#include "formats/gltf/meshes.h"
#include "formats/gltf/nodes.h"
#include "formats/gltf/outline.h"
#include "render/geometry/culling.h"

namespace kiln {
namespace gltf {
namespace {

constexpr auto kKnownExtensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_animation_pointer",
     "KHR_draco_mesh_compression", "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
     "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_variants",
     "KHR_materials_volume", "KHR_mesh_quantization", "KHR_node_visibility", "KHR_texture_transform"});

// Globs for extensions that change no geometry, motion or base colour: finer shading, lights and metadata.
constexpr auto kHarmlessExtensions = std::to_array<std::string_view>({"ADOBE_materials_clearcoat_*",
                                                                      "ADOBE_materials_thin_transparency",
                                                                      "EXT_lights_*",
                                                                      "EXT_materials_bump",
                                                                      "EXT_materials_clearcoat_*",
                                                                      "EXT_materials_specular_*",
                                                                      "KHR_lights_punctual",
                                                                      "KHR_materials_anisotropy",
                                                                      "KHR_materials_clearcoat",
                                                                      "KHR_materials_coat",
                                                                      "KHR_materials_diffuse_roughness",
                                                                      "KHR_materials_diffuse_transmission",
                                                                      "KHR_materials_dispersion",
                                                                      "KHR_materials_fuzz",
                                                                      "KHR_materials_ior",
                                                                      "KHR_materials_iridescence",
                                                                      "KHR_materials_sheen",
                                                                      "KHR_materials_subsurface",
                                                                      "KHR_materials_translucency",
                                                                      "KHR_materials_volume_scatter",
                                                                      "KHR_node_hoverability",
                                                                      "KHR_node_selectability",
                                                                      "KHR_xmp*",
                                                                      "VRMC_materials_*"});

// These hold pictures in formats that Kiln does not decode.
constexpr auto kUnreadPictureExtensions = std::to_array<std::string_view>(
    {"EXT_texture_astc", "EXT_texture_avif", "KHR_texture_basisu", "MSFT_texture_dds"});

void CheckRequiredExtension(const JsonNode& extension, bool skip_missing) {
  const auto matches = [&](std::string_view pattern) { return MatchesGlob(pattern, extension.Text()); };
  if (std::ranges::any_of(kKnownExtensions, matches) || std::ranges::any_of(kHarmlessExtensions, matches))
    return;
  const bool holds_pictures = std::ranges::any_of(kUnreadPictureExtensions, matches);
  if (holds_pictures && skip_missing) return;
  extension.Error("unsupported-extension",
                  fmt::format("it requires {}, which Kiln does not read; export it without that extension{}",
                              Printable(extension.Text(), 100), holds_pictures ? kSkipMissingAdvice : ""));
}

void CheckHeader(const JsonNode& root, bool skip_missing) {
  if (!root["asset"]) return root.Error("not-gltf", "this JSON has no \"asset\", so it is not a glTF model");
  const JsonNode version = root["asset"]["version"];
  if (!version.Required().Text("2.0").starts_with("2.")) {
    version.Error("not-gltf",
                  fmt::format("this is glTF {}; export it as glTF 2.0", Printable(version.Text(), 20)));
  }
  if (const JsonNode needed = root["asset"]["minVersion"]; needed.Text("2.0") != "2.0") {
    needed.Error("not-gltf",
                 fmt::format("it needs glTF {}; export it as glTF 2.0", Printable(needed.Text(), 20)));
  }
  for (const JsonNode& extension : root["extensionsRequired"].Elements()) {
    CheckRequiredExtension(extension, skip_missing);
  }
}

std::optional<int> FindVariant(const std::vector<std::string>& variants, const std::string& name) {
  const auto found = std::ranges::find(variants, name);
  return name.empty() || found == variants.end() ? std::nullopt
                                                 : std::optional<int>(found - variants.begin());
}

// What drawing a mesh once takes.
struct MeshCost {
  int64_t triangles = 0;
  int64_t vertices = 0;
  // The range of the joints that have weight.
  int lowest_joint = 0;
  int highest_joint = -1;
};

void IncludeJoints(const Influences& set, MeshCost& cost) {
  for (size_t i = 0; i < set.joints.size(); ++i) {
    for (int k = 0; k < 4; ++k) {
      if (set.weights[i][k] <= 0) continue;
      cost.lowest_joint = std::min(cost.lowest_joint, set.joints[i][k]);
      cost.highest_joint = std::max(cost.highest_joint, set.joints[i][k]);
    }
  }
}

MeshCost CostOf(const Mesh& mesh) {
  MeshCost cost;
  for (const Primitive& primitive : mesh.primitives) {
    cost.triangles += std::ssize(primitive.indices) / 3;
    cost.vertices += std::ssize(primitive.positions);
    for (const Influences& set : primitive.influences) IncludeJoints(set, cost);
  }
  return cost;
}

// Reads the meshes and skins that the nodes use, and checks what can be checked only in combination.
void ReadDrawables(const JsonNode& root, MeshReader& meshes, Accessors& accessors, ModelBudget& budget,
                   Model& model) {
  model.meshes.resize(root["meshes"].Count());
  model.skins.resize(root["skins"].Count());
  std::map<int, MeshCost> costs;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const Node& node = model.nodes[i];
    if (node.mesh == kNone) continue;
    if (!costs.contains(node.mesh)) {
      costs[node.mesh] = CostOf(model.meshes[node.mesh] = meshes.Read(root["meshes"].At(node.mesh)));
    }
    const MeshCost& cost = costs[node.mesh];
    if (node.skin != kNone) {
      Skin& skin = model.skins[node.skin];
      if (skin.joints.empty()) skin = ReadSkin(root["skins"].At(node.skin), root, accessors);
      if (cost.lowest_joint < 0 || cost.highest_joint >= std::ssize(skin.joints)) {
        root["nodes"].At(i)["skin"].Error(
            "bad-index",
            fmt::format("the mesh uses a joint that this skin of {} lacks; export the model again",
                        skin.joints.size()));
      }
    }
    const int64_t copies = std::max<int64_t>(std::ssize(node.instances), 1);
    if (!budget.AddGeometry(cost.triangles * copies, cost.vertices * copies,
                            root["nodes"].At(i).place().where))
      return;
  }
}

}  // namespace
}  // namespace gltf

Model ReadGltf(const ModelFile& file, PictureCache& pictures, Problems& problems) {
  const std::optional<gltf::Container> container = gltf::OpenContainer(file.bytes, file.path, problems);
  if (!container) return {};
  const JsonNode root = container->json->root();
  gltf::CheckHeader(root, file.parts.skip_missing);
  if (problems.has_errors()) return {};
  check::WarnOfUnknownKeys(root, "glTF");

  Model model{.variants = gltf::ReadVariantNames(root)};
  gltf::Buffers buffers(root, container->binary, file.inputs, problems);
  gltf::Accessors accessors(root, buffers);
  ModelBudget budget(file.path, problems);
  gltf::MaterialReader materials(root, buffers, file.parts, pictures, budget, problems);
  gltf::MeshReader meshes(accessors, materials, model.materials,
                          gltf::FindVariant(model.variants, file.parts.variant));
  gltf::ReadNodes(root, file.parts.meshes, accessors, model);
  gltf::ReadDrawables(root, meshes, accessors, budget, model);
  for (const int accessor : file.parts.accessors) accessors.ReadAsStored(root["accessors"].At(accessor));
  model.clips = gltf::ReadClips(file, accessors);
  if (!problems.has_errors()) CullInsideOutShells(model);
  return model;
}

}  // namespace kiln
