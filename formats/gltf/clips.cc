#include "formats/gltf/clips.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "formats/bytes.h"
#include "formats/model/outline.h"

namespace kiln::gltf {
namespace {

// These are in the order of Curve::Blend.
constexpr std::array<std::string_view, 3> kBlends = {"STEP", "LINEAR", "CUBICSPLINE"};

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
  if (TakeUntil('/', property) != "weights") return std::nullopt;
  const std::optional<int> weight = ParseIndex(property, mesh["primitives"].At(0)["targets"].Count());
  if (!weight) return std::nullopt;
  return Curve{.node = node, .property = Curve::Property::kMorphWeights, .only_weight = weight};
}

// Returns whether every key is the value that `property` of `owner` has in the file. Exporters that sample a
// whole scene write such curves for properties that never change.
bool OnlyHolds(const JsonNode& sampler, JsonNode owner, std::string_view property, double default_value,
               Accessors& accessors) {
  while (!property.empty() && (!owner || owner.IsObject())) owner = owner[TakeUntil('/', property)];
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

// Reads the target of a channel that uses KHR_animation_pointer.
class PointerReader {
 public:
  PointerReader(const JsonNode& pointer, const JsonNode& sampler, Accessors& accessors)
      : pointer_(pointer), sampler_(sampler), root_(accessors.root()), accessors_(accessors) {}

  std::vector<Curve> Read() const {
    std::string_view rest = pointer_.Text();
    if (!TakeUntil('/', rest).empty()) return Refuse("bad-value", "is not a JSON pointer; start it with /");
    if (ChangesNothingDrawn()) return {};
    const std::string_view array = TakeUntil('/', rest);
    if (array != "nodes" && array != "meshes" && array != "materials") return RefuseAsUnknown();
    const std::optional<int> index = ParseIndex(TakeUntil('/', rest), root_[array].Count());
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

// Returns a curve with no keys for each node that the channel's `target` changes. There is none for a change
// that a sprite does not show. One that it should show and Kiln cannot play, such as of a base colour, is an
// error unless the `sampler` only holds the value that the file has anyway.
std::vector<Curve> ReadChannelTarget(const JsonNode& target, const JsonNode& sampler, Accessors& accessors) {
  const std::string_view path = target["path"].Required().Text();
  if (path == "pointer") {
    const JsonNode pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].Required();
    return pointer ? PointerReader(pointer, sampler, accessors).Read() : std::vector<Curve>();
  }
  if (!target["node"] && !target["extensions"]) {
    target.Warning("missing-value", "this channel names no node, and was left out");
    return {};
  }
  const std::optional<int> node = target["node"].IndexInto(accessors.root()["nodes"]);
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

bool AllFinite(const std::vector<float>& numbers) {
  return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

int ComponentsOf(Curve::Property property) {
  if (property == Curve::Property::kMorphWeights || property == Curve::Property::kVisibility) return 1;
  return property == Curve::Property::kRotation ? 4 : 3;
}

bool ReadKeys(const JsonNode& sampler, Accessors& accessors, Curve& curve) {
  const bool all_weights = curve.property == Curve::Property::kMorphWeights && !curve.only_weight;
  const int components = ComponentsOf(curve.property);
  const auto times = accessors.Read(sampler["input"].Required());
  const auto values = accessors.Read(sampler["output"].Required());
  if (!CheckShape(times.get(), sampler["input"], 1, 1) ||
      !CheckShape(values.get(), sampler["output"], components, components)) {
    return false;
  }
  const size_t groups = times->count() * (curve.blend == Curve::Blend::kCubic ? 3 : 1);
  if (groups == 0 || values->count() == 0 ||
      (all_weights ? values->count() % groups != 0 : values->count() != groups)) {
    sampler["output"].Error("bad-accessor",
                            fmt::format("its {} values do not suit {} keys; export the model again",
                                        values->count(), times->count()));
    return false;
  }
  if (!AllFinite(times->numbers) || !AllFinite(values->numbers) || !std::ranges::is_sorted(times->numbers)) {
    sampler.Error("bad-value",
                  "its keys are NaN, infinite or out of order; repair the clip and export it again");
    return false;
  }
  const size_t bytes = sizeof(Curve) + (times->numbers.size() + values->numbers.size()) * sizeof(float);
  if (!accessors.buffers().Reserve(static_cast<int64_t>(bytes), sampler)) return false;
  curve.times = times->numbers;
  curve.values = values->numbers;
  return true;
}

void ReadChannel(const JsonNode& channel, const JsonNode& samplers, Accessors& accessors, Clip& clip) {
  const std::optional<int> index = channel["sampler"].Required().IndexInto(samplers);
  if (!channel["target"].Required() || !index) return;
  const JsonNode sampler = samplers.At(*index);
  const std::string_view blend_name = sampler["interpolation"].Text("LINEAR");
  const auto* blend = std::ranges::find(kBlends, blend_name);
  if (blend == kBlends.end()) {
    return sampler["interpolation"].Error(
        "bad-value", fmt::format("\"{}\" must be STEP, LINEAR or CUBICSPLINE", Printable(blend_name, 60)));
  }
  for (Curve& curve : ReadChannelTarget(channel["target"], sampler, accessors)) {
    curve.blend = static_cast<Curve::Blend>(blend - kBlends.begin());
    if (!ReadKeys(sampler, accessors, curve)) return;
    clip.curves.push_back(std::move(curve));
  }
}

}  // namespace

std::vector<Clip> ReadClips(const ModelFile& file, Accessors& accessors) {
  std::vector<Clip> clips;
  if (file.parts.clips.empty()) return clips;
  const std::vector<JsonNode> animations = accessors.root()["animations"].Elements();
  for (const JsonNode& animation : animations) {
    Clip& clip = clips.emplace_back(
        Clip{ClipName(animation["name"].Text(), clips.size(), animations.size(), file.path)});
    if (!file.parts.WantsClip(clip.name)) continue;
    for (const JsonNode& channel : animation["channels"].Required().Elements()) {
      ReadChannel(channel, animation["samplers"], accessors, clip);
    }
  }
  return clips;
}

}  // namespace kiln::gltf
