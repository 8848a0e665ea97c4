#include "formats/gltf/meshes.h"

#include <fmt/core.h>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <numeric>

#include "formats/gltf/check/schema.h"
#include "formats/gltf/draco.h"

namespace kiln::gltf {
namespace {

// The modes below these are points and lines, and the one between is a strip.
constexpr int64_t kTriangles = 4;
constexpr int64_t kFan = 6;

// Turns the indices of a list, a strip or a fan into a plain list of triangles.
std::vector<uint32_t> Triangulate(std::vector<uint32_t> indices, int64_t mode) {
  if (mode == kTriangles) {
    indices.resize(indices.size() - indices.size() % 3);
    return indices;
  }
  std::vector<uint32_t> triangles;
  for (size_t i = 0; i + 2 < indices.size(); ++i) {
    if (mode == kFan) {
      triangles.insert(triangles.end(), {indices[i + 1], indices[i + 2], indices[0]});
    } else {
      triangles.insert(triangles.end(), {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]});
    }
  }
  return triangles;
}

// Renumbers `indices` from 0, and returns the old numbers. Primitives that share one long accessor then keep
// only their own vertices, and unused ones do not count towards the model's bounds.
std::vector<uint32_t> Compact(std::vector<uint32_t>& indices) {
  const auto [first, last] = std::ranges::minmax(indices);
  constexpr uint32_t kUnused = UINT32_MAX;
  std::vector<uint32_t> renumbered(size_t{last} - first + 1, kUnused);
  std::vector<uint32_t> used;
  for (uint32_t& index : indices) {
    uint32_t& number = renumbered[index - first];
    if (number == kUnused) {
      number = used.size();
      used.push_back(index);
    }
    index = number;
  }
  return used;
}

template <typename Vector>
bool IsFinite(const Vector& vector) {
  return !glm::any(glm::isnan(vector)) && !glm::any(glm::isinf(vector));
}

std::string UvName(int set) { return fmt::format("TEXCOORD_{}", set); }

// An application's own attributes start with an underscore.
void CheckAttributeNames(const JsonNode& attributes) {
  for (const char* name : {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "COLOR_0", "JOINTS_0", "WEIGHTS_0"})
    attributes.AllowKey(name);
  for (const std::string_view name : attributes.Keys()) {
    for (const char* prefix : {"_", "TEXCOORD_", "COLOR_", "JOINTS_", "WEIGHTS_"}) {
      if (name.starts_with(prefix)) attributes.AllowKey(name);
    }
  }
  attributes.WarnOfUnreadKeys();
}

}  // namespace

// One primitive's vertex data, from accessors or from Draco.
class MeshReader::Attributes {
 public:
  Attributes(const JsonNode& primitive, Accessors& accessors)
      : primitive_(primitive),
        draco_node_(primitive["extensions"]["KHR_draco_mesh_compression"]),
        buffers_(accessors.buffers()),
        accessors_(accessors) {}

  // Reads the triangles, which decide the vertices that the other methods return.
  std::vector<uint32_t> ReadTriangles(int64_t mode) {
    if (draco_node_ && !(draco_ = DecodeDraco(draco_node_, buffers_))) return {};
    const std::shared_ptr<const Values> positions = Decode("POSITION");
    if (!CheckShape(positions.get(), primitive_["attributes"]["POSITION"], 3, 3)) return {};
    vertex_count_ = positions->count();
    std::vector<uint32_t> indices = ReadIndices();
    if (mode != kTriangles && !buffers_.Reserve(std::ssize(indices) * 12, primitive_)) return {};
    if (mode == kTriangles && indices.size() % 3 != 0) {
      primitive_.Warning(
          "bad-accessor",
          fmt::format("{} vertices do not make whole triangles, and the last were dropped", indices.size()));
    }
    indices = Triangulate(std::move(indices), draco_ ? kTriangles : mode);
    if (indices.empty()) return {};
    if (const uint32_t highest = std::ranges::max(indices); highest >= vertex_count_) {
      primitive_["indices"].Error(
          "out-of-bounds",
          fmt::format("it uses vertex {} of {}; export the model again", highest, vertex_count_));
      return {};
    }
    used_ = Compact(indices);
    return indices;
  }

  // Returns an attribute's values, or none if the primitive lacks it.
  template <typename Vector>
  std::vector<Vector> Get(const std::string& name, int fewest_components = Vector::length()) {
    const JsonNode reference = primitive_["attributes"][name];
    if (!reference) return {};
    return Pick<Vector>(Decode(name).get(), reference, fewest_components, name == "POSITION");
  }

  // Reads a morph target. Of its texture coordinates, it reads only the sets that `primitive` has.
  MorphTarget GetTarget(const JsonNode& target, const Primitive& primitive) {
    MorphTarget offsets{GetOffsets<glm::vec3>(target["POSITION"]), GetOffsets<glm::vec3>(target["NORMAL"]),
                        GetOffsets<glm::vec4>(target["COLOR_0"], 3)};
    for (const auto& [set, unused] : primitive.uv_sets) {
      if (const JsonNode uvs = target[UvName(set)]) offsets.uv_sets[set] = GetOffsets<glm::vec2>(uvs);
    }
    return offsets;
  }

  std::vector<Influences> GetInfluences() {
    std::vector<Influences> sets;
    for (int set = 0;; ++set) {
      const auto joints = Get<glm::vec4>(fmt::format("JOINTS_{}", set));
      Influences influences{.weights = Get<glm::vec4>(fmt::format("WEIGHTS_{}", set))};
      if (joints.empty() || influences.weights.empty()) return sets;
      // Clamped so that any float converts. The range is checked against each skin that uses the mesh.
      for (const glm::vec4& joint : joints) influences.joints.emplace_back(glm::clamp(joint, -1.0F, 1e9F));
      sets.push_back(std::move(influences));
    }
  }

 private:
  template <typename Vector>
  std::vector<Vector> GetOffsets(const JsonNode& reference, int fewest_components = Vector::length()) {
    if (!reference) return {};
    const std::shared_ptr<const Values> values = accessors_.Read(reference);
    std::vector<Vector> offsets = Pick<Vector>(values.get(), reference, fewest_components, false);
    // Colours with no alpha leave it as it is.
    if (values && values->components < Vector::length()) {
      for (Vector& offset : offsets) offset[Vector::length() - 1] = 0;
    }
    return offsets;
  }

  std::shared_ptr<const Values> Decode(const std::string& name) {
    const JsonNode reference = primitive_["attributes"][name];
    const JsonNode draco_id = draco_node_["attributes"][name];
    if (!draco_id) return accessors_.Read(reference);
    std::optional<Values> values = DracoAttribute(*draco_, draco_id, buffers_);
    if (!values) return nullptr;
    accessors_.Normalize(reference, *values);
    return std::make_shared<const Values>(*std::move(values));
  }

  std::vector<uint32_t> ReadIndices() {
    if (draco_) return DracoIndices(*draco_);
    if (primitive_["indices"]) {
      return accessors_.ReadIndices(primitive_["indices"]).value_or(std::vector<uint32_t>());
    }
    if (!buffers_.Reserve(static_cast<int64_t>(vertex_count_) * 4, primitive_)) return {};
    std::vector<uint32_t> indices(vertex_count_);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }

  // Exporters do write NaN normals and tangents, so only an `essential` attribute is refused for them.
  template <typename Vector>
  std::vector<Vector> Pick(const Values* values, const JsonNode& reference, int fewest_components,
                           bool essential) {
    if (!CheckShape(values, reference, fewest_components, Vector::length(), vertex_count_)) return {};
    if (!buffers_.Reserve(std::ssize(used_) * int64_t{sizeof(Vector)}, reference)) return {};
    std::vector<Vector> picked;
    picked.reserve(used_.size());
    bool all_finite = true;
    for (const uint32_t index : used_) {
      const auto vector = values->At<Vector>(index);
      all_finite = all_finite && IsFinite(vector);
      picked.push_back(IsFinite(vector) ? vector : Vector(0));
    }
    if (!all_finite && essential) {
      reference.Error("not-finite", "some values are NaN or infinite; repair the mesh and export it again");
    } else if (!all_finite) {
      reference.Warning("not-finite", "some values are NaN or infinite, and were read as 0");
    }
    return picked;
  }

  JsonNode primitive_;
  JsonNode draco_node_;
  Buffers& buffers_;
  Accessors& accessors_;
  std::unique_ptr<draco::Mesh> draco_;
  size_t vertex_count_ = 0;
  std::vector<uint32_t> used_;
};

Mesh MeshReader::Read(const JsonNode& mesh) {
  check::WarnOfUnknownKeys(mesh, "mesh");
  Mesh read;
  for (const JsonNode& node : mesh["primitives"].Required().Elements()) {
    if (auto primitive = ReadPrimitive(node, mesh["name"].Text())) {
      read.primitives.push_back(*std::move(primitive));
    }
  }
  return read;
}

std::optional<Primitive> MeshReader::ReadPrimitive(const JsonNode& node, std::string_view mesh_name) {
  check::WarnOfUnknownKeys(node, "primitive");
  const int64_t mode = node["mode"].Integer(0, kFan).value_or(kTriangles);
  if (mode < kTriangles) {
    node.Warning("not-triangles",
                 fmt::format("{} have no surface to bake, and were skipped", mode == 0 ? "points" : "lines"));
    return std::nullopt;
  }
  CheckAttributeNames(node["attributes"]);
  if (!node["attributes"].Required()["POSITION"]) {
    node.Warning("no-positions", "this part has no POSITION attribute, and was skipped");
    return std::nullopt;
  }
  Attributes attributes(node, accessors_);
  Primitive primitive{.material = MaterialFor(node, mesh_name), .indices = attributes.ReadTriangles(mode)};
  if (primitive.indices.empty()) return std::nullopt;
  primitive.positions = attributes.Get<glm::vec3>("POSITION");
  primitive.normals = attributes.Get<glm::vec3>("NORMAL");
  primitive.colors = attributes.Get<glm::vec4>("COLOR_0", 3);
  primitive.influences = attributes.GetInfluences();
  const Material& material = materials_[primitive.material];
  if (material.maps[kNormalMap].image) primitive.tangents = attributes.Get<glm::vec4>("TANGENT");
  for (const TextureMap& map : material.maps) {
    if (!map.image || primitive.uv_sets.contains(map.uv_set)) continue;
    primitive.uv_sets[map.uv_set] = attributes.Get<glm::vec2>(UvName(map.uv_set));
  }
  for (const JsonNode& target : node["targets"].Elements()) {
    primitive.targets.push_back(attributes.GetTarget(target, primitive));
  }
  return primitive;
}

std::optional<int> MeshReader::ChooseMaterial(const JsonNode& primitive) const {
  if (variant_) {
    const JsonNode variants = accessors_.root()["extensions"]["KHR_materials_variants"]["variants"];
    for (const JsonNode& mapping : primitive["extensions"]["KHR_materials_variants"]["mappings"].Elements()) {
      for (const JsonNode& variant : mapping["variants"].Elements()) {
        if (variant.IndexInto(variants) == variant_)
          return mapping["material"].Required().IndexInto(accessors_.root()["materials"]);
      }
    }
  }
  return primitive["material"].IndexInto(accessors_.root()["materials"]);
}

int MeshReader::MaterialFor(const JsonNode& primitive, std::string_view mesh_name) {
  const std::optional<int> index = ChooseMaterial(primitive);
  if (!read_materials_.contains(index)) read_materials_[index] = material_reader_.Read(index);
  Material material = read_materials_[index];
  unsigned dropped = 0;
  for (int slot = 0; slot < kMapCount; ++slot) {
    TextureMap& map = material.maps[slot];
    if (!map.image || primitive["attributes"][UvName(map.uv_set)]) continue;
    primitive.Warning(
        "no-uvs",
        fmt::format("the part{} has a textured material but no {}, so it is baked without the "
                    "picture; unwrap it",
                    mesh_name.empty() ? "" : fmt::format(" \"{}\"", mesh_name), UvName(map.uv_set)));
    material.DropMap(slot);
    dropped |= 1U << slot;
  }
  const auto [entry, is_new] = added_materials_.try_emplace({index, dropped}, materials_.size());
  if (is_new) materials_.push_back(std::move(material));
  return entry->second;
}

}  // namespace kiln::gltf
