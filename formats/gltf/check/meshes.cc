// Primitives: their attributes, indices, morph targets and materials.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/gltf/check/model_check.h"
#include "formats/gltf/check/schema.h"

namespace kiln::check {
namespace {

using Formats = std::vector<std::string_view>;

struct Semantic {
  std::string_view name;
  bool is_numbered;
  // Each pair is glTF's own formats, and those that KHR_mesh_quantization adds.
  std::array<Formats, 2> plain;
  std::array<Formats, 2> morph;
};

const std::vector<Semantic>& Semantics() {
  static const std::vector<Semantic> kSemantics = {
      {"POSITION",
       false,
       {{{"VEC3 float"}, {"VEC3 byte|ubyte|short|ushort", "VEC3 byte|ubyte|short|ushort normalized"}}},
       {{{"VEC3 float"}, {"VEC3 byte|short", "VEC3 byte|short normalized"}}}},
      {"NORMAL",
       false,
       {{{"VEC3 float"}, {"VEC3 byte|short normalized"}}},
       {{{"VEC3 float"}, {"VEC3 byte|short normalized"}}}},
      {"TANGENT",
       false,
       {{{"VEC4 float"}, {"VEC4 byte|short normalized"}}},
       {{{"VEC3 float"}, {"VEC3 byte|short normalized"}}}},
      {"TEXCOORD",
       true,
       {{{"VEC2 float", "VEC2 ubyte|ushort normalized"},
         {"VEC2 byte|ubyte|short|ushort", "VEC2 byte|short normalized"}}},
       {{{"VEC2 float", "VEC2 byte|ubyte|short|ushort normalized"}, {"VEC2 byte|short"}}}},
      {"COLOR",
       true,
       {{{"VEC3|VEC4 float", "VEC3|VEC4 ubyte|ushort normalized"}}},
       {{{"VEC3|VEC4 float", "VEC3|VEC4 byte|ubyte|short|ushort normalized"}}}},
      {"JOINTS", true, {{{"VEC4 ubyte|ushort"}}}},
      {"WEIGHTS", true, {{{"VEC4 float", "VEC4 ubyte|ushort normalized"}}}}};
  return kSemantics;
}

// Returns null if glTF has no such attribute. A set's number has no leading zero.
const Semantic* SemanticOf(std::string_view name, int& set) {
  for (const Semantic& semantic : Semantics()) {
    if (!name.starts_with(semantic.name)) continue;
    const std::string_view rest = name.substr(semantic.name.size());
    set = 0;
    if (rest.size() > 1) std::from_chars(rest.data() + 1, rest.data() + rest.size(), set);
    if (semantic.is_numbered ? set >= 0 && rest == fmt::format("_{}", set) : rest.empty()) return &semantic;
  }
  return nullptr;
}

// Collects the sets of texture coordinates that a material reads, anywhere within `node`.
void FindUvSets(const JsonNode& node, std::set<int64_t>& sets) {
  if (!node.IsObject()) return;
  for (const std::string_view key : node.Keys()) {
    const JsonNode child = node[key];
    if (key.ends_with("Texture") && child.IsObject()) {
      sets.insert(
          WholeOr(child["extensions"]["KHR_texture_transform"]["texCoord"], WholeOr(child["texCoord"], 0)));
    } else if (key == "pbrMetallicRoughness" || key == "extensions" || IsKnownExtension(key)) {
      FindUvSets(child, sets);
    }
  }
}

class PrimitiveCheck {
 public:
  PrimitiveCheck(const JsonNode& primitive, int mesh, ModelCheck& check)
      : primitive_(primitive), attributes_(primitive["attributes"]), mesh_(mesh), check_(check) {}

  void Run() {
    // Positions come first, since the other attributes must have their count.
    if (attributes_["POSITION"]) CheckAttribute("POSITION");
    for (const std::string_view name : attributes_.Keys()) {
      if (name != "POSITION") CheckAttribute(name);
    }
    CheckSets();
    CheckInfluences();
    CheckIndices();
    for (const JsonNode& target : primitive_["targets"].Elements()) {
      for (const std::string_view name : target.Keys()) CheckTarget(name, target[name]);
    }
    CheckMaterial(primitive_["material"]);
    CheckVariants();
  }

 private:
  // Returns the accessor that `reference` names, or null unless it suits the attribute.
  const AccessorFacts* UseAttribute(std::string_view name, const JsonNode& reference, bool is_morph) {
    int set = 0;
    const Semantic* semantic = SemanticOf(name, set);
    if ((semantic == nullptr || (is_morph && semantic->morph[0].empty())) && !name.starts_with('_')) {
      reference.Error("bad-value",
                      "glTF has no such attribute here; start the name of one of your own with _");
      return nullptr;
    }
    const AccessorFacts* accessor = check_.UseAccessor(reference, Role::kVertices);
    if (accessor == nullptr) return nullptr;
    CheckPlacement(*accessor, reference);
    if (name == "POSITION" && (!accessor->node["min"] || !accessor->node["max"])) {
      reference.Error("bad-accessor",
                      "the accessor of positions needs \"min\" and \"max\"; export the model again");
    }
    if (semantic == nullptr) {
      if (accessor->format.ends_with(" uint"))
        reference.Error("bad-accessor", "an attribute may not be uint; use float");
      return accessor;
    }
    const std::array<Formats, 2>& allowed = is_morph ? semantic->morph : semantic->plain;
    Formats formats = allowed[0];
    if (check_.Uses("KHR_mesh_quantization"))
      formats.insert(formats.end(), allowed[1].begin(), allowed[1].end());
    return ExpectFormat(*accessor, reference, formats) ? accessor : nullptr;
  }

  void CheckPlacement(const AccessorFacts& accessor, const JsonNode& reference) {
    if (!vertex_count_) vertex_count_ = accessor.count;
    if (accessor.count != vertex_count_) {
      reference.Error("bad-accessor",
                      fmt::format("it has {} elements for {} vertices; export the model again",
                                  accessor.count, *vertex_count_));
    }
    ViewFacts* view = accessor.view;
    if (view == nullptr) return;
    if (WholeOr(accessor.node["byteOffset"], 0) % 4 != 0 ||
        (view->stride == 0 && accessor.element_bytes % 4 != 0)) {
      reference.Error("bad-accessor",
                      "each vertex's value must start at a multiple of 4 bytes; export the model again");
    }
    if (view->vertex_accessors.insert(accessor.index).second && view->vertex_accessors.size() > 1 &&
        view->stride == 0) {
      reference.Error("bad-accessor",
                      "it shares its buffer view with another attribute; give the view a byteStride");
    }
  }

  void CheckAttribute(std::string_view name) {
    const JsonNode reference = attributes_[name];
    int set = 0;
    if (const Semantic* semantic = SemanticOf(name, set)) sets_[semantic->name].insert(set);
    const AccessorFacts* accessor = UseAttribute(name, reference, /*is_morph=*/false);
    if (accessor == nullptr) return;
    sound_[std::string(name)] = accessor;
    const std::vector<double>& numbers = accessor->numbers;
    if (name == "NORMAL" || name == "TANGENT") ExpectUnitVectors(*accessor, reference, 3);
    for (size_t i = 3; name == "TANGENT" && i < numbers.size(); i += 4) {
      if (std::abs(numbers[i]) == accessor->unit || (accessor->unit > 1 && numbers[i] < -accessor->unit))
        continue;
      return reference.Error("bad-data",
                             fmt::format("element {} has a sign of {}; make it 1 or -1", i / 4, numbers[i]));
    }
    const auto is_outside = [&](double number) { return number < 0 || number > accessor->unit; };
    if (name == "COLOR_0" && std::ranges::any_of(numbers, is_outside)) {
      reference.Error("bad-data", "some colours are outside 0 to 1; clamp them");
    }
  }

  void CheckSets() {
    for (const auto& [name, sets] : sets_) {
      if (*sets.rbegin() == std::ssize(sets) - 1) continue;
      attributes_.Error("bad-value", fmt::format("its {} sets have a gap; number them from 0", name));
    }
    if (sets_["JOINTS"].size() != sets_["WEIGHTS"].size()) {
      attributes_.Error("bad-value", "each set of JOINTS needs one of WEIGHTS; export the model again");
    }
    if (attributes_.IsObject() && !attributes_["POSITION"]) {
      attributes_.Warning("no-positions", "it has no POSITION, so nothing is drawn; remove it");
    }
  }

  void CheckInfluences() {
    std::vector<std::pair<const AccessorFacts*, const AccessorFacts*>> pairs;
    for (const int set : sets_["JOINTS"]) {
      pairs.emplace_back(sound_[fmt::format("JOINTS_{}", set)], sound_[fmt::format("WEIGHTS_{}", set)]);
      for (const AccessorFacts* each : {pairs.back().first, pairs.back().second}) {
        if (each == nullptr || each->numbers.empty() || each->count != vertex_count_) return;
      }
      const std::vector<double>& joints = pairs.back().first->numbers;
      const std::pair highest(std::ranges::max(joints), attributes_[fmt::format("JOINTS_{}", set)]);
      auto& known = check_.highest_joints.try_emplace(mesh_, highest).first->second;
      if (highest.first > known.first) known = highest;
    }
    std::vector<double> used;
    for (int64_t vertex = 0; !pairs.empty() && vertex < vertex_count_; ++vertex) {
      double sum = 0;
      bool is_negative = false;
      used.clear();
      for (const auto& [joints, weights] : pairs) {
        for (int64_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
          sum += weights->numbers[i] / weights->unit;
          is_negative = is_negative || weights->numbers[i] < 0;
          if (weights->numbers[i] != 0) used.push_back(joints->numbers[i]);
        }
      }
      if (!CheckVertex(vertex, sum, is_negative, used)) return;
    }
  }

  bool CheckVertex(int64_t vertex, double sum, bool is_negative, std::vector<double>& joints) const {
    // The tolerance is what adding them as floats may lose.
    const bool adds_up = !is_negative && std::abs(sum - 1) <= 2e-7 * static_cast<double>(joints.size() + 1);
    if (!adds_up) {
      attributes_["WEIGHTS_0"].Error(
          "bad-data", fmt::format("vertex {}'s weights {}; normalise them", vertex,
                                  is_negative ? "include a negative one" : fmt::format("add up to {}", sum)));
    }
    std::ranges::sort(joints);
    const bool repeats = std::ranges::adjacent_find(joints) != joints.end();
    if (repeats)
      attributes_["JOINTS_0"].Error("bad-data",
                                    fmt::format("vertex {} uses a joint twice; merge them", vertex));
    return adds_up && !repeats;
  }

  void CheckIndices() {
    const JsonNode reference = primitive_["indices"];
    const AccessorFacts* indices = check_.UseAccessor(reference, Role::kIndices);
    const int64_t count = indices != nullptr ? indices->count : vertex_count_.value_or(0);
    if (WholeOr(primitive_["mode"], 4) == 4 && count % 3 != 0) {
      primitive_.Warning(
          "bad-accessor",
          fmt::format("{} vertices do not make whole triangles; export the model again", count));
    }
    if (indices == nullptr || !ExpectFormat(*indices, reference, {"SCALAR ubyte|ushort|uint"})) return;
    if (indices->numbers.empty() || !vertex_count_) return;
    const double highest = std::ranges::max(indices->numbers);
    if (highest >= static_cast<double>(*vertex_count_)) {
      reference.Error("out-of-bounds", fmt::format("it uses vertex {} of {}; export the model again", highest,
                                                   *vertex_count_));
    } else if (highest == std::ldexp(1, 8 * static_cast<int>(indices->element_bytes)) - 1) {
      reference.Error("bad-data",
                      fmt::format("{} restarts a strip on graphics cards; use wider indices", highest));
    }
  }

  void CheckTarget(std::string_view name, const JsonNode& reference) {
    if (!attributes_[name])
      reference.Error("bad-value", "it morphs an attribute that the primitive lacks; remove it");
    UseAttribute(name, reference, /*is_morph=*/true);
  }

  void CheckMaterial(const JsonNode& reference) {
    const JsonNode material = check_.Follow(reference, "materials");
    std::set<int64_t> sets;
    FindUvSets(material, sets);
    for (const int64_t set : sets) {
      if (attributes_[fmt::format("TEXCOORD_{}", set)]) continue;
      reference.Error(
          "no-uvs",
          fmt::format("this material reads TEXCOORD_{}, which the primitive lacks; unwrap it", set));
    }
    const JsonNode extensions = material["extensions"];
    const bool needs_tangents = extensions["KHR_materials_anisotropy"] ||
                                extensions["KHR_materials_clearcoat"]["clearcoatNormalTexture"];
    if (needs_tangents && !material["normalTexture"] && !(attributes_["NORMAL"] && attributes_["TANGENT"])) {
      reference.Error("bad-value", "this material needs tangents; export the mesh with them");
    }
  }

  void CheckVariants() {
    std::set<int64_t> seen;
    for (const JsonNode& mapping :
         primitive_["extensions"]["KHR_materials_variants"]["mappings"].Elements()) {
      CheckMaterial(mapping["material"]);
      for (const JsonNode& variant : mapping["variants"].Elements()) {
        if (!seen.insert(WholeOr(variant, -1)).second)
          variant.Error("bad-value", "it already has a material; remove one");
      }
    }
  }

  JsonNode primitive_;
  JsonNode attributes_;
  int mesh_;
  ModelCheck& check_;
  std::optional<int64_t> vertex_count_;
  std::map<std::string_view, std::set<int>> sets_;
  // The attributes whose format is valid, by name.
  std::map<std::string, const AccessorFacts*> sound_;
};

}  // namespace

void CheckMeshes(ModelCheck& check) {
  int index = 0;
  for (const JsonNode& mesh : check.root["meshes"].Elements()) {
    const size_t targets = mesh["primitives"].At(0)["targets"].Count();
    for (const JsonNode& primitive : mesh["primitives"].Elements()) {
      PrimitiveCheck(primitive, index, check).Run();
      if (primitive["targets"].Count() == targets) continue;
      (primitive["targets"] ? primitive["targets"] : primitive)
          .Error("bad-value",
                 fmt::format("the mesh's first primitive has {} morph targets; give each as many", targets));
    }
    if (mesh["weights"] && mesh["weights"].Count() != targets) {
      mesh["weights"].Error("bad-value",
                            fmt::format("the mesh has {} morph targets; give a weight for each", targets));
    }
    ++index;
  }
}

}  // namespace kiln::check
