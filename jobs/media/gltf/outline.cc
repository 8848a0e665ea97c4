#include "jobs/media/gltf/outline.h"

#include "jobs/media/gltf/container.h"

namespace kiln {

ModelOutline OutlineGltf(std::string_view bytes) {
  ModelOutline outline;
  Problems ignored;
  const std::optional<gltf::Container> container = gltf::OpenContainer(bytes, "", ignored);
  if (!container) return outline;
  const JsonNode root = container->json->root();
  for (const char* array : {"buffers", "images"}) {
    for (const JsonNode& entry : root[array].Elements()) {
      const std::string_view uri = entry["uri"].Text();
      if (!uri.empty() && !uri.starts_with("data:")) outline.references.emplace_back(uri);
    }
  }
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
