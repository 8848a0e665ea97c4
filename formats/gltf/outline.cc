#include "formats/gltf/outline.h"

#include <cstring>
#include <set>

#include "formats/gltf/container.h"

namespace kiln {
namespace {

void AddUri(const JsonNode& entry, std::vector<std::string>& references) {
  const std::string_view uri = entry["uri"].Text();
  if (!uri.empty() && !uri.starts_with("data:")) references.emplace_back(uri);
}

std::vector<std::string> ReferencesIn(const JsonNode& root) {
  std::vector<std::string> references;
  for (const char* array : {"buffers", "images"}) {
    for (const JsonNode& entry : root[array].Elements()) AddUri(entry, references);
  }
  return references;
}

// Adds what `key` gives as an index into `array`, in `node` or any object within it, as extensions nest them.
void CollectIndices(const JsonNode& node, std::string_view key, const JsonNode& array,
                    std::set<int>& indices) {
  if (!node.IsObject()) return;
  if (const std::optional<int> index = node[key].IndexInto(array)) indices.insert(*index);
  for (const std::string_view name : node.Keys()) {
    if (name != "extras" && name != "occlusionTexture") CollectIndices(node[name], key, array, indices);
  }
}

std::vector<std::string> DrawnReferencesIn(const JsonNode& root) {
  std::set<int> buffers;
  std::set<int> materials;
  std::set<int> textures;
  std::set<int> images;
  std::set<int> views;
  const auto collect_views = [&](const JsonNode& node) {
    CollectIndices(node, "bufferView", root["bufferViews"], views);
  };
  for (const JsonNode& accessor : root["accessors"].Elements()) collect_views(accessor);
  for (const JsonNode& mesh : root["meshes"].Elements()) {
    for (const JsonNode& primitive : mesh["primitives"].Elements()) {
      CollectIndices(primitive, "material", root["materials"], materials);
      for (const JsonNode& mapping :
           primitive["extensions"]["KHR_materials_variants"]["mappings"].Elements()) {
        CollectIndices(mapping, "material", root["materials"], materials);
      }
      collect_views(primitive);
    }
  }
  for (const int index : materials)
    CollectIndices(root["materials"].At(index), "index", root["textures"], textures);
  for (const int index : textures)
    CollectIndices(root["textures"].At(index), "source", root["images"], images);
  for (const int index : images) collect_views(root["images"].At(index));
  for (const int index : views)
    CollectIndices(root["bufferViews"].At(index), "buffer", root["buffers"], buffers);
  std::vector<std::string> references;
  for (const int index : buffers) AddUri(root["buffers"].At(index), references);
  for (const int index : images) AddUri(root["images"].At(index), references);
  return references;
}

}  // namespace

std::vector<std::string> ReferencesOfGltf(std::string_view bytes, ModelUse use) {
  // Most .glb files name none, and this spares parsing them.
  if (bytes.starts_with("glTF") && memmem(bytes.data(), bytes.size(), "\"uri\"", 5) == nullptr) return {};
  Problems ignored;
  const std::optional<gltf::Container> container = gltf::OpenContainer(bytes, "", ignored);
  if (!container) return {};
  const JsonNode root = container->json->root();
  return use == ModelUse::kDraw ? DrawnReferencesIn(root) : ReferencesIn(root);
}

std::vector<std::string> gltf::ReadVariantNames(const JsonNode& root) {
  std::vector<std::string> names;
  for (const JsonNode& variant : root["extensions"]["KHR_materials_variants"]["variants"].Elements()) {
    names.emplace_back(variant["name"].Text());
  }
  return names;
}

ModelOutline OutlineGltf(std::string_view bytes) {
  Problems ignored;
  const std::optional<gltf::Container> container = gltf::OpenContainer(bytes, "", ignored);
  if (!container) return {};
  const JsonNode root = container->json->root();
  ModelOutline outline{.references = ReferencesIn(root), .variant_names = gltf::ReadVariantNames(root)};
  for (const JsonNode& node : root["nodes"].Elements()) {
    if (const std::string_view name = node["name"].Text(); !name.empty()) {
      outline.node_names.emplace_back(name);
    }
  }
  for (const JsonNode& material : root["materials"].Elements()) {
    outline.material_names.emplace_back(material["name"].Text());
  }
  for (const JsonNode& clip : root["animations"].Elements()) {
    outline.clip_names.emplace_back(clip["name"].Text());
  }
  return outline;
}

}  // namespace kiln
