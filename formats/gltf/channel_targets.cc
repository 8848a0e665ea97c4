#include "formats/gltf/channel_targets.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"

namespace kiln::gltf {
namespace {

// The JSON pointers from a node to its properties, in the order of Curve::Property.
constexpr std::array<std::string_view, 5> kNodeProperties = {"translation", "rotation", "scale", "weights",
                                                             "extensions/KHR_node_visibility/visible"};

// What a material's base colour and shape depend on, as globs for pointers from the material.
struct ColorProperty {
  std::string_view pattern;
  // The value of each of its components if the file gives none.
  double default_value;
};

constexpr auto kColorProperties = std::to_array<ColorProperty>({
    {"alphaCutoff", 0.5},
    {"pbrMetallicRoughness/baseColorFactor*", 1},
    {"pbrMetallicRoughness/baseColorTexture/*/scale", 1},
    {"pbrMetallicRoughness/baseColorTexture/*", 0},
    {"extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor*", 1},
    {"extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture/*/scale", 1},
    {"extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture/*", 0},
    {"extensions/KHR_materials_pbrSpecularGlossiness/specularFactor*", 1},
    {"extensions/KHR_materials_transmission/transmissionFactor", 0},
});

// Removes the first step of a JSON pointer and the slash after it, and returns that step.
std::string_view TakeStep(std::string_view& pointer) {
  const std::string_view step = pointer.substr(0, pointer.find('/'));
  pointer.remove_prefix(std::min(step.size() + 1, pointer.size()));
  return step;
}

std::optional<int> ParseIndex(std::string_view step, size_t count) {
  uint32_t index = 0;
  return absl::SimpleAtoi({step.data(), step.size()}, &index) && index < count ? std::optional<int>(index)
                                                                               : std::nullopt;
}

std::optional<Curve> CurveOfNode(int node, std::string_view property, const JsonNode& mesh) {
  const auto* known = std::ranges::find(kNodeProperties, property);
  if (known != kNodeProperties.end()) {
    return Curve{node, static_cast<Curve::Property>(known - kNodeProperties.begin())};
  }
  if (TakeStep(property) != "weights") return std::nullopt;
  const std::optional<int> weight = ParseIndex(property, mesh["primitives"].At(0)["targets"].Count());
  if (!weight) return std::nullopt;
  return Curve{.node = node, .property = Curve::Property::kMorphWeights, .only_weight = weight};
}

// Returns whether every key is the value that `property` of `owner` has in the file. Exporters that sample a
// whole scene write such curves for properties that never change.
bool OnlyHolds(const JsonNode& sampler, JsonNode owner, std::string_view property, double default_value,
               Accessors& accessors) {
  while (!property.empty() && (!owner || owner.IsObject())) owner = owner[TakeStep(property)];
  const std::shared_ptr<const Values> keys = accessors.Read(sampler["output"]);
  if (!keys || !property.empty()) return false;
  const bool has_slopes = sampler["interpolation"].Text() == "CUBICSPLINE";
  for (int component = 0; component < keys->components; ++component) {
    const double held = (owner.IsArray() ? owner.At(component) : owner).Number(default_value);
    for (size_t key = 0; key < keys->count(); ++key) {
      const double expected = has_slopes && key % 3 != 1 ? 0 : held;
      if (!(std::abs(keys->numbers[key * keys->components + component] - expected) < 1e-4)) return false;
    }
  }
  return true;
}

class PointerReader {
 public:
  PointerReader(const JsonNode& pointer, const JsonNode& sampler, const JsonNode& root, Accessors& accessors)
      : pointer_(pointer), sampler_(sampler), root_(root), accessors_(accessors) {}

  std::vector<Curve> Read() const {
    std::string_view rest = pointer_.Text();
    if (!TakeStep(rest).empty()) return Refuse("bad-value", "is not a JSON pointer; start it with /");
    if (ChangesNothingDrawn()) return {};
    const std::string_view array = TakeStep(rest);
    if (array != "nodes" && array != "meshes" && array != "materials") return RefuseAsUnknown();
    const std::optional<int> index = ParseIndex(TakeStep(rest), root_[array].Count());
    if (!index) return Refuse("bad-index", "names nothing in this file; export the model again");
    if (array == "nodes") return ReadNode(*index, rest);
    return array == "meshes" ? ReadMesh(*index, rest) : ReadMaterial(root_[array].At(*index), rest);
  }

 private:
  bool ChangesNothingDrawn() const {
    const auto matches = [&](std::string_view pattern) { return MatchesGlob(pattern, pointer_.Text()); };
    return std::ranges::any_of(
        std::array{"/cameras/*", "*/extras/*", "*/extensions/???_lights_*", "*/KHR_node_hoverability/*",
                   "*/KHR_node_selectability/*", "/extensions/KHR_audio*"},
        matches);
  }

  std::vector<Curve> ReadNode(int node, std::string_view property) const {
    const std::optional<int> mesh = root_["nodes"].At(node)["mesh"].IndexInto(root_["meshes"]);
    const std::optional<Curve> curve = CurveOfNode(node, property, root_["meshes"].At(mesh.value_or(-1)));
    return curve ? std::vector{*curve} : RefuseAsUnknown();
  }

  // A mesh's weights are those of each node that has none of its own.
  std::vector<Curve> ReadMesh(int mesh, std::string_view property) const {
    std::optional<Curve> curve = CurveOfNode(0, property, root_["meshes"].At(mesh));
    if (!curve || curve->property != Curve::Property::kMorphWeights) return RefuseAsUnknown();
    std::vector<Curve> curves;
    for (size_t i = 0; i < root_["nodes"].Count(); ++i) {
      const JsonNode node = root_["nodes"].At(i);
      if (node["mesh"].IndexInto(root_["meshes"]) != mesh || node["weights"]) continue;
      curves.emplace_back(*curve).node = static_cast<int>(i);
    }
    return curves;
  }

  std::vector<Curve> ReadMaterial(const JsonNode& material, std::string_view property) const {
    const auto* color = std::ranges::find_if(
        kColorProperties, [&](const ColorProperty& each) { return MatchesGlob(each.pattern, property); });
    if (color == kColorProperties.end()) {
      pointer_.Warning(
          "unsupported-extension",
          fmt::format("Kiln does not animate materials, so {} keeps its value in every step", Quoted()));
    } else if (!OnlyHolds(sampler_, material, property, color->default_value, accessors_)) {
      return Refuse("unsupported-extension",
                    "animates a material's colour or opacity, which Kiln cannot play; bake other clips, or "
                    "switch between meshes with KHR_node_visibility");
    }
    return {};
  }

  std::string Quoted() const { return fmt::format("\"{}\"", Printable(pointer_.Text(), 200)); }

  std::vector<Curve> Refuse(ProblemCode code, std::string_view complaint) const {
    pointer_.Error(code, fmt::format("{} {}", Quoted(), complaint));
    return {};
  }

  std::vector<Curve> RefuseAsUnknown() const {
    return Refuse("unsupported-extension",
                  "is not a property that Kiln can animate; bake other clips, or export this one without it");
  }

  const JsonNode& pointer_;
  const JsonNode& sampler_;
  const JsonNode& root_;
  Accessors& accessors_;
};

}  // namespace

std::vector<Curve> ReadChannelTarget(const JsonNode& target, const JsonNode& sampler, const JsonNode& root,
                                     Accessors& accessors) {
  const std::string_view path = target["path"].Required().Text();
  if (path == "pointer") {
    const JsonNode pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].Required();
    return pointer ? PointerReader(pointer, sampler, root, accessors).Read() : std::vector<Curve>();
  }
  if (!target["node"] && !target["extensions"]) {
    target.Warning("missing-value", "this channel names no node, and was left out");
    return {};
  }
  const std::optional<int> node = target["node"].IndexInto(root["nodes"]);
  const auto* known = std::ranges::find(kNodeProperties, path);
  if (known == kNodeProperties.end() || !target["node"]) {
    target.Error(
        "unsupported-extension",
        fmt::format("Kiln cannot animate \"{}\" here; bake other clips, or export this one without it",
                    Printable(path, 60)));
    return {};
  }
  if (!node) return {};
  return {{*node, static_cast<Curve::Property>(known - kNodeProperties.begin())}};
}

}  // namespace kiln::gltf
