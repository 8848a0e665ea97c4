#include "formats/gltf/writer.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/ext/vector_float1.hpp>

#include <array>

#include "base/uri.h"
#include "formats/bytes.h"
#include "formats/gltf/layout.h"

namespace kiln::gltf {
namespace {

using Json = JsonValue;

constexpr const char* kUnlit = "KHR_materials_unlit";

void PadToWord(std::string& bytes, char filler) { bytes.append((4 - bytes.size() % 4) % 4, filler); }

template <typename Vector>
Json JsonOf(const Vector& vector) {
  return Json::ArrayOf(std::span(&vector.x, Vector::length()));
}

// Returns an array that holds one object.
Json One(std::initializer_list<std::pair<const char*, Json>> members) {
  return Json::Array({Json::Object(members)});
}

// Escapes each name in a path, and keeps the slashes between them.
std::string UriOf(std::string_view path) { return absl::StrReplaceAll(PercentEncode(path), {{"%2F", "/"}}); }

// Returns the shortest decimal that gives this float, so that 0.35F is not written as 0.3499999940395355.
double AsTyped(float value) { return std::stod(fmt::format("{}", value)); }

Json AssetOf(const std::string& generator) {
  return Json::Object({{"version", "2.0"}, {"generator", generator}});
}

Json SamplerOf(const Sampling& sampling) {
  const int filter = sampling.nearest ? kNearest : kLinear;
  const int mipmap_filter = sampling.nearest ? kNearestMipmapNearest : kLinearMipmapLinear;
  return Json::Object({{"magFilter", filter},
                       {"minFilter", sampling.mipmapped ? mipmap_filter : filter},
                       {"wrapS", kWrapCodes[static_cast<int>(sampling.wrap_u)]},
                       {"wrapT", kWrapCodes[static_cast<int>(sampling.wrap_v)]}});
}

const char* AlphaModeOf(const Material& material) {
  if (material.blends) return "BLEND";
  return material.alpha_cutoff ? "MASK" : "OPAQUE";
}

struct BillboardVertex {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec2 uv;
};

Json BillboardAccessors(glm::vec2 low, glm::vec2 high) {
  const auto attribute = [](size_t offset, const char* type) {
    return Json::Object(
        {{"bufferView", 0}, {"byteOffset", offset}, {"componentType", kFloat}, {"count", 4}, {"type", type}});
  };
  Json positions = attribute(offsetof(BillboardVertex, position), "VEC3");
  positions.Set("min", JsonOf(glm::vec3(low, 0)));
  positions.Set("max", JsonOf(glm::vec3(high, 0)));
  return Json::Array(
      {positions, attribute(offsetof(BillboardVertex, normal), "VEC3"),
       attribute(offsetof(BillboardVertex, uv), "VEC2"),
       Json::Object(
           {{"bufferView", 1}, {"componentType", kUnsignedShort}, {"count", 6}, {"type", "SCALAR"}})});
}

Json BillboardMaterials() {
  return One({{"name", "views"},
              {"pbrMetallicRoughness",
               Json::Object({{"baseColorTexture", Json::Object({{"index", 0}})}, {"metallicFactor", 0}})},
              {"normalTexture", Json::Object({{"index", 1}})},
              {"alphaMode", "MASK"},
              {"alphaCutoff", 0.5},
              {"doubleSided", true}});
}

}  // namespace

int Writer::Add(const std::string& list, const JsonValue& entry) {
  lists_[list].entries.Append(entry);
  return lists_[list].count++;
}

int Writer::AddView(std::string_view bytes, Target target) {
  Json view = Json::Object({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
  if (target != kNoTarget) view.Set("target", static_cast<int>(target));
  buffer_ += bytes;
  PadToWord(buffer_, '\0');
  return Add("bufferViews", view);
}

template <typename Element>
int Writer::AddFloats(const std::vector<Element>& elements, Target target) {
  constexpr std::array kTypes = {"SCALAR", "VEC2", "VEC3", "VEC4"};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be one float.
  using Vector = glm::vec<sizeof(Element) / sizeof(float), float>;
  Vector least(elements.front());
  Vector most = least;
  for (const Element& element : elements) {
    least = glm::min(least, Vector(element));
    most = glm::max(most, Vector(element));
  }
  return Add("accessors", Json::Object({{"bufferView", AddView(AsBytes(elements), target)},
                                        {"componentType", kFloat},
                                        {"count", elements.size()},
                                        {"type", kTypes[Vector::length() - 1]},
                                        {"min", JsonOf(least)},
                                        {"max", JsonOf(most)}}));
}

int Writer::EmbedPng(std::string_view png) {
  return Add("images", Json::Object({{"bufferView", AddView(png, kNoTarget)}, {"mimeType", "image/png"}}));
}

int Writer::LinkPicture(std::string_view path) { return Add("images", Json::Object({{"uri", UriOf(path)}})); }

JsonValue Writer::TextureInfoOf(const TextureMap& map, int picture) {
  const int sampler = Add("samplers", SamplerOf(map.sampling));
  const int texture = Add("textures", Json::Object({{"source", picture}, {"sampler", sampler}}));
  Json info = Json::Object({{"index", texture}});
  if (map.uv_set != 0) info.Set("texCoord", map.uv_set);
  return info;
}

int Writer::AddMaterial(const Material& material, const std::map<MapSlot, int>& pictures) {
  const auto set_map = [&](Json& holder, const char* key, MapSlot slot) {
    if (!pictures.contains(slot)) return;
    Json info = TextureInfoOf(material.maps[slot], pictures.at(slot));
    if (slot == kNormalMap && material.normal_scale != 1) info.Set("scale", material.normal_scale);
    holder.Set(key, info);
  };
  Json pbr = Json::Object();
  set_map(pbr, "baseColorTexture", kBaseMap);
  pbr.Set("baseColorFactor", JsonOf(material.base_color));
  set_map(pbr, "metallicRoughnessTexture", kMetalRoughMap);
  pbr.Set("metallicFactor", material.metallic);
  if (material.roughness != 1) pbr.Set("roughnessFactor", material.roughness);

  Json json = Json::Object({{"name", material.name}, {"pbrMetallicRoughness", pbr}});
  set_map(json, "normalTexture", kNormalMap);
  set_map(json, "occlusionTexture", kOcclusionMap);
  if (!material.unlit && material.emissive != glm::vec3(0)) {
    set_map(json, "emissiveTexture", kEmissiveMap);
    json.Set("emissiveFactor", JsonOf(material.emissive));
  }
  json.Set("alphaMode", AlphaModeOf(material));
  json.Set("doubleSided", !material.one_sided);
  if (material.unlit) json.Set("extensions", Json::Object({{kUnlit, Json::Object()}}));
  if (material.alpha_cutoff && !material.blends) json.Set("alphaCutoff", AsTyped(*material.alpha_cutoff));
  uses_unlit_ = uses_unlit_ || material.unlit;
  return Add("materials", json);
}

JsonValue Writer::JsonOfPrimitive(const Primitive& primitive) {
  Json attributes = Json::Object();
  const auto add = [&](const std::string& name, const auto& values) {
    if (!values.empty()) attributes.Set(name, AddFloats(values, kVertices));
  };
  add("POSITION", primitive.positions);
  add("NORMAL", primitive.normals);
  add("TANGENT", primitive.tangents);
  add("COLOR_0", primitive.colors);
  for (const auto& [set, uvs] : primitive.uv_sets) add("TEXCOORD_" + std::to_string(set), uvs);
  const int indices =
      Add("accessors", Json::Object({{"bufferView", AddView(AsBytes(primitive.indices), kIndices)},
                                     {"componentType", kUnsignedInt},
                                     {"count", primitive.indices.size()},
                                     {"type", "SCALAR"}}));
  Json json = Json::Object({{"attributes", attributes}, {"indices", indices}});
  if (primitive.material != kNone) json.Set("material", primitive.material);
  return json;
}

int Writer::AddMesh(const std::string& name, std::span<const Primitive> primitives) {
  Json list = Json::Array();
  for (const Primitive& primitive : primitives) list.Append(JsonOfPrimitive(primitive));
  return Add("meshes", Json::Object({{"name", name}, {"primitives", list}}));
}

int Writer::AddPerspectiveCamera(const std::string& name, double vertical_radians, double near, double far) {
  Json lens = Json::Object({{"yfov", vertical_radians}, {"znear", near}, {"zfar", far}});
  return Add("cameras", Json::Object({{"name", name}, {"type", "perspective"}, {"perspective", lens}}));
}

int Writer::AddNode(const Node& node) {
  Json json = Json::Object({{"name", node.name}});
  if (node.mesh != kNone) json.Set("mesh", node.mesh);
  if (node.camera != kNone) json.Set("camera", node.camera);
  json.Set("translation", JsonOf(node.translation));
  if (node.rotation) json.Set("rotation", JsonOf(*node.rotation));
  if (!node.children.empty()) json.Set("children", Json::ArrayOf(node.children));
  if (node.extras) json.Set("extras", *node.extras);
  return Add("nodes", json);
}

int Writer::AddToScene(const Node& node) { return scene_.emplace_back(AddNode(node)); }

int Writer::AddRotationClip(const std::string& name, int node, const std::vector<float>& seconds,
                            const std::vector<glm::vec4>& rotations) {
  Json samplers =
      One({{"input", AddFloats(seconds, kNoTarget)}, {"output", AddFloats(rotations, kNoTarget)}});
  Json channels = One({{"sampler", 0}, {"target", Json::Object({{"node", node}, {"path", "rotation"}})}});
  return Add("animations", Json::Object({{"name", name}, {"samplers", samplers}, {"channels", channels}}));
}

std::string Writer::Text() const {
  Json root = Json::Object({{"asset", AssetOf(generator_)}});
  if (uses_unlit_) root.Set("extensionsUsed", Json::ArrayOf(std::array{kUnlit}));
  root.Set("scene", 0);
  root.Set("scenes", One({{"nodes", Json::ArrayOf(scene_)}}));
  for (const auto& [name, list] : lists_) root.Set(name, list.entries);
  return root.Text();
}

std::string Writer::FinishGlb() {
  // The file's header has three words, and each chunk's has two.
  constexpr size_t kHeaderBytes = 28;
  Add("buffers", Json::Object({{"byteLength", buffer_.size()}}));
  std::string text = Text();
  PadToWord(text, ' ');
  return "glTF" + LittleEndianBytes(2) + LittleEndianBytes(kHeaderBytes + text.size() + buffer_.size()) +
         LittleEndianBytes(text.size()) + "JSON" + text + LittleEndianBytes(buffer_.size()) +
         std::string("BIN\0", 4) + buffer_;
}

SeparateFiles Writer::FinishGltf(std::string_view bin_path) {
  Add("buffers", Json::Object({{"uri", UriOf(bin_path)}, {"byteLength", buffer_.size()}}));
  return {Text(), std::move(buffer_)};
}

// It interleaves its vertices and has short indices, which Writer never does.
SeparateFiles WriteBillboard(const std::string& generator, const std::string& name, glm::vec2 low,
                             glm::vec2 high) {
  const glm::vec3 front(0, 0, 1);
  const std::array<BillboardVertex, 4> vertices = {{{{low, 0}, front, {0, 1}},
                                                    {{high.x, low.y, 0}, front, {1, 1}},
                                                    {{high, 0}, front, {1, 0}},
                                                    {{low.x, high.y, 0}, front, {0, 0}}}};
  const std::array<uint16_t, 6> indices = {0, 1, 2, 0, 2, 3};
  const std::string buffer = std::string(AsBytes(vertices)).append(AsBytes(indices));
  Json attributes = Json::Object({{"POSITION", 0}, {"NORMAL", 1}, {"TEXCOORD_0", 2}});
  Json views = Json::Array(
      {Json::Object({{"buffer", 0}, {"byteLength", sizeof(vertices)}, {"byteStride", sizeof(vertices[0])}}),
       Json::Object({{"buffer", 0}, {"byteOffset", sizeof(vertices)}, {"byteLength", sizeof(indices)}})});
  const Json root = Json::Object(
      {{"asset", AssetOf(generator)},
       {"scene", 0},
       {"scenes", One({{"nodes", Json::ArrayOf(std::array{0})}})},
       {"nodes", One({{"name", name}, {"mesh", 0}})},
       {"meshes", One({{"primitives", One({{"attributes", attributes}, {"indices", 3}, {"material", 0}})}})},
       {"materials", BillboardMaterials()},
       {"textures", Json::Array({Json::Object({{"source", 0}}), Json::Object({{"source", 1}})})},
       {"images", Json::Array({Json::Object({{"uri", UriOf(name + "_color.png")}}),
                               Json::Object({{"uri", UriOf(name + "_normal.png")}})})},
       {"accessors", BillboardAccessors(low, high)},
       {"bufferViews", views},
       {"buffers", One({{"uri", UriOf(name + ".bin")}, {"byteLength", buffer.size()}})}});
  return {root.Text(), buffer};
}

}  // namespace kiln::gltf
