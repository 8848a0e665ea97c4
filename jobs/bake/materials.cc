// Changes the materials of a subject, and marks those that its tints cover.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "formats/palette/typed_color.h"
#include "formats/picture/picture.h"
#include "formats/references.h"
#include "jobs/bake/loading.h"
#include "jobs/bake/settings.h"
#include "render/geometry/rigging.h"

namespace kiln::bake {
namespace {

glm::vec3 ToColor(const google::protobuf::RepeatedField<double>& numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

void Apply(const v1::MaterialOverride& change, Material& material) {
  if (!change.color().empty()) {
    material.base_color = {ToColor(change.color()), material.base_color.a};
    // A cut-out needs its picture for its shape, and so is only tinted.
    if (!material.Cutoff() && change.picture().empty()) material.maps[kBaseMap] = {};
  }
  if (change.has_metallic() || change.has_roughness()) material.maps[kMetalRoughMap] = {};
  if (change.has_metallic()) material.metallic = static_cast<float>(change.metallic());
  if (change.has_roughness()) material.roughness = static_cast<float>(change.roughness());
  if (change.has_specular()) material.specular = static_cast<float>(change.specular());
  // A strength alone, on a material that is dark, can only mean that it should glow.
  const bool glows =
      change.emits_own_color() ||
      (change.emissive().empty() && change.has_emissive_strength() && material.emissive == glm::vec3(0));
  if (glows || !change.emissive().empty()) {
    material.emissive = glows ? glm::vec3(1) : ToColor(change.emissive());
    material.unlit = glows;
    material.maps[kEmissiveMap] = {};
  }
  if (change.has_emissive_strength()) {
    material.emissive_strength = static_cast<float>(change.emissive_strength());
  }
  if (!change.ramp().empty()) material.ramp.clear();
  for (const std::string& color : change.ramp())
    material.ramp.push_back(ParseTypedColor(color).value_or(Rgba{.a = 255}));
  if (change.has_vanish()) material.vanishes = change.vanish();
}

std::shared_ptr<const Image> ReadReplacement(const Loading& loading, const std::string& path) {
  const std::optional<std::string> bytes = loading.inputs.Read(path, loading.problems);
  if (!bytes) return nullptr;
  const absl::StatusOr<std::shared_ptr<const Image>> picture = loading.pictures.Decode(*bytes, path);
  if (!picture.ok())
    loading.problems.Error(CodeOfPictureError(picture.status()), {path},
                           "the picture " + MessageOf(picture.status()));
  return picture.value_or(nullptr);
}

std::vector<std::string> NamesOfDrawn(std::span<const Model> models, size_t first) {
  std::vector<std::string> names;
  for (const Model& model : models)
    AddNames(std::vector(model.materials.begin() + static_cast<ptrdiff_t>(first), model.materials.end()),
             names);
  return names;
}

// Returns whether any material has a name that matches.
bool MarkMaterials(const std::string& pattern, uint8_t bit, Model& model) {
  bool matched = false;
  for (Material& material : model.materials) {
    if (!MatchesGlob(pattern, material.name)) continue;
    material.tint_rules |= bit;
    matched = true;
  }
  return matched;
}

// Other nodes may share these nodes' meshes and materials, so both are copied.
void MarkNodes(std::span<const int> nodes, uint8_t bit, Model& model) {
  const std::vector<bool> is_marked = Subtrees(model, nodes);
  std::map<int, int> meshes;
  std::map<int, int> materials;
  for (size_t i = 0; i < is_marked.size(); ++i) {
    int& mesh = model.nodes[i].mesh;
    if (!is_marked[i] || mesh == kNone) continue;
    if (meshes.try_emplace(mesh, model.meshes.size()).second) {
      for (Primitive& primitive : model.meshes.emplace_back(model.meshes[mesh]).primitives) {
        if (materials.try_emplace(primitive.material, model.materials.size()).second)
          model.materials.emplace_back(model.materials[primitive.material]).tint_rules |= bit;
        primitive.material = materials[primitive.material];
      }
    }
    mesh = meshes[mesh];
  }
}

void MarkRule(const Loading& loading, const v1::Tint& tint, uint8_t bit, std::span<Model> models) {
  const std::string request = fmt::format("in the tint \"{}\",", tint.name());
  const auto mark_materials = [&](const std::string& pattern) {
    return std::ranges::count_if(models, [&](Model& model) { return MarkMaterials(pattern, bit, model); }) >
           0;
  };
  if (tint.nodes().empty() && tint.materials().empty()) mark_materials("*");
  for (const std::string& pattern : tint.materials()) {
    if (!mark_materials(pattern))
      loading.ReportUnmatched(request, pattern, "material", NamesIn(models, &Model::materials));
  }
  for (const std::string& pattern : tint.nodes()) {
    bool matched = false;
    for (Model& model : models) {
      const std::vector<int> nodes = NodesMatching(pattern, model);
      MarkNodes(nodes, bit, model);
      matched = matched || !nodes.empty();
    }
    if (matched || mark_materials(pattern)) continue;
    std::vector<std::string> names = NamesIn(models, &Model::nodes);
    for (const Model& model : models) AddNames(model.materials, names);
    loading.ReportUnmatched(request, pattern, "node", names);
  }
}

}  // namespace

void ChangeMaterials(const Loading& loading, const std::string& request, const v1::MaterialOverride& change,
                     std::span<Model> models, size_t first) {
  bool matched = false;
  std::shared_ptr<const Image> picture;
  for (Model& model : models) {
    for (Material& material : std::span(model.materials).subspan(first)) {
      if (!MatchesGlob(change.name(), material.name)) continue;
      matched = true;
      if (!change.picture().empty() && material.maps[kBaseMap].image)
        material.maps[kBaseMap].image = picture =
            picture ? picture : ReadReplacement(loading, change.picture());
      Apply(change, material);
    }
  }
  if (loading.problems.has_errors()) return;
  if (!matched)
    return loading.ReportUnmatched(request, change.name(), "material", NamesOfDrawn(models, first));
  // A glob may be meant for the textured materials of the sprite's other layers.
  if (picture || change.picture().empty() || (loading.task.has_layer() && HasWildcards(change.name())))
    return;
  loading.problems.Error(
      "bad-value", {loading.task.models(0), "/materials"},
      fmt::format(R"("{}" has no colour picture for {} to replace; give it one, or use "color")",
                  change.name(), change.picture()));
}

void MarkTintedParts(const Loading& loading, std::span<Model> models) {
  for (int rule = 0; rule < loading.settings().tints_size(); ++rule)
    MarkRule(loading, loading.settings().tints(rule), 1 << rule, models);
}

}  // namespace kiln::bake
