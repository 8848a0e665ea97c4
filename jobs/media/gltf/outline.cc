#include "jobs/media/gltf/outline.h"

#include <cstring>

#include "jobs/media/gltf/container.h"

namespace kiln {

namespace {

std::vector<std::string> ReferencesIn(const JsonNode& root) {
  std::vector<std::string> references;
  for (const char* array : {"buffers", "images"}) {
    for (const JsonNode& entry : root[array].Elements()) {
      const std::string_view uri = entry["uri"].Text();
      if (!uri.empty() && !uri.starts_with("data:")) references.emplace_back(uri);
    }
  }
  return references;
}

}  // namespace

std::vector<std::string> ReferencesOfGltf(std::string_view bytes) {
  // Most .glb files name none, and this spares parsing them.
  if (bytes.starts_with("glTF") && memmem(bytes.data(), bytes.size(), "\"uri\"", 5) == nullptr) return {};
  Problems ignored;
  const std::optional<gltf::Container> container = gltf::OpenContainer(bytes, "", ignored);
  return container ? ReferencesIn(container->json->root()) : std::vector<std::string>();
}

ModelOutline OutlineGltf(std::string_view bytes) {
  Problems ignored;
  const std::optional<gltf::Container> container = gltf::OpenContainer(bytes, "", ignored);
  if (!container) return {};
  const JsonNode root = container->json->root();
  ModelOutline outline{ReferencesIn(root)};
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
