#include "formats/model/outline.h"

#include <set>

#include "formats/fbx/hierarchy.h"
#include "formats/fbx/materials.h"

namespace kiln {

ModelOutline OutlineFbx(std::string_view bytes, std::string_view file_name) {
  Problems left_for_the_reader;
  const std::string path(file_name);
  const std::unique_ptr<const fbx::Document> document = fbx::Document::Open(bytes, path, left_for_the_reader);
  if (!document) return {};
  ModelOutline outline;
  const fbx::TextureReader textures(*document, file_name);
  std::set<const fbx::Object*> listed;
  for (const fbx::SceneNode& node : fbx::ListNodes(*document)) {
    outline.node_names.push_back(node.model->name);
    if (!node.drawn) continue;
    for (const fbx::Object* material : node.model->SourcesOf("Material")) {
      if (!listed.insert(material).second) continue;
      outline.material_names.push_back(material->name);
      AddPictures(fbx::ReadMaterial(*material, *document, textures), outline);
    }
  }
  for (const fbx::Object* stack : fbx::ListStacks(*document)) outline.clip_names.push_back(stack->name);
  return outline;
}

}  // namespace kiln
