#include "jobs/media/model_inputs.h"

#include "jobs/media/gltf/outline.h"
#include "jobs/media/imported/outline.h"

namespace kiln {

std::vector<std::string> ReferencesOfModel(std::string_view bytes, std::string_view file_name,
                                           const std::function<std::string(const std::string&)>& read) {
  if (FormatOfModel(bytes, file_name) == ModelFormat::kGltf) return ReferencesOfGltf(bytes);
  const ModelOutline outline = OutlineModel(bytes, file_name);
  std::vector<std::string> references = outline.references;
  for (const std::string& library : outline.libraries) {
    references.push_back(library);
    for (std::string& picture : OutlineLibrary(read(library), library, file_name))
      references.push_back(std::move(picture));
  }
  return references;
}

void AddModelNeeds(const Path& model, InputList& inputs) {
  const auto read = [&](const std::string& reference) {
    const std::optional<Path> file = inputs.AddReference(model, reference);
    return file ? inputs.ContentOf(*file).value_or("") : "";
  };
  for (const std::string& reference :
       ReferencesOfModel(inputs.ContentOf(model).value_or(""), model.filename().native(), read)) {
    inputs.AddReference(model, reference);
  }
}

}  // namespace kiln
