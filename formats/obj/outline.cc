#include "formats/model/outline.h"

#include <set>

#include "formats/obj/contents.h"

namespace kiln {

ModelOutline OutlineObj(std::string_view bytes, std::string_view file_name, const ReadReference& read) {
  const obj::Contents contents = obj::ListContents(bytes);
  ModelOutline outline;
  Problems left_for_the_reader;
  const auto read_and_list = [&](const std::string& reference) {
    outline.references.push_back(reference);
    return obj::ReadLibrary(read(reference), "", reference, file_name, left_for_the_reader);
  };
  const obj::Library library = obj::MergeLibraries(contents, file_name, read_and_list);
  std::set<std::string> nodes;
  std::set<std::string> materials;
  for (const obj::Run& run : contents.runs) {
    nodes.insert({run.object, run.group});
    const auto material = library.find(run.material);
    if (!run.drawn || material == library.end() || !materials.insert(run.material).second) continue;
    outline.material_names.push_back(material->second.factors.name);
    AddPictures(material->second, outline);
  }
  nodes.erase("");
  outline.node_names.assign(nodes.begin(), nodes.end());
  return outline;
}

}  // namespace kiln
