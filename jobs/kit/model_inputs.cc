#include "jobs/kit/model_inputs.h"

#include "base/tree_path.h"
#include "formats/gltf/outline.h"

namespace kiln {

std::vector<std::string> ReferencesOfModel(std::string_view bytes, std::string_view file_name,
                                           const ReadReference& read) {
  if (FormatOfModel(bytes, file_name) == ModelFormat::kGltf) return ReferencesOfGltf(bytes);
  return OutlineModel(bytes, file_name, read).references;
}

void AddModelNeeds(const Path& model, InputList& inputs, ModelUse use) {
  const std::string bytes = inputs.ContentOf(model).value_or("");
  const std::string name = model.filename();
  if (FormatOfModel(bytes, name) == ModelFormat::kGltf) {
    for (const std::string& reference :
         use == ModelUse::kCheck ? ReferencesOfGltf(bytes) : DrawnReferencesOfGltf(bytes))
      inputs.AddReference(model, reference);
    return;
  }
  const ModelOutline outline = OutlineModel(bytes, name, [&](const std::string& library) {
    const std::optional<Path> file = inputs.AddReference(model, library);
    return file ? inputs.ContentOf(*file).value_or("") : "";
  });
  // The reader takes the first that it finds.
  for (const PictureChoices& choices : outline.pictures) {
    for (const std::string& guess : choices) {
      if (inputs.AddReference(model, guess)) break;
    }
  }
}

void AddFilesOfModel(const std::string& model, const InputTree& inputs, std::vector<std::string>& files) {
  Problems left_for_the_task;
  const auto read = [&](const std::string& reference) {
    return inputs.ReadReference({model}, reference, left_for_the_task).value_or("");
  };
  files.push_back(model);
  for (const std::string& reference :
       ReferencesOfModel(inputs.Read(model, left_for_the_task).value_or(""), FileNameOf(model), read)) {
    if (const auto found = inputs.Resolve(model, reference)) files.push_back(found->path);
  }
}

}  // namespace kiln
