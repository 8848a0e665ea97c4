#include "jobs/media/model_inputs.h"

#include <algorithm>
#include <iterator>

#include "base/tree_path.h"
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
    for (const PictureChoices& choices : OutlineLibrary(read(library), library, file_name))
      references.insert(references.end(), choices.begin(), choices.end());
  }
  return references;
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
  ModelOutline outline = OutlineModel(bytes, name);
  for (const std::string& library : outline.libraries) {
    const std::optional<Path> file = inputs.AddReference(model, library);
    const std::string text = file ? inputs.ContentOf(*file).value_or("") : "";
    std::ranges::move(OutlineLibrary(text, library, name), std::back_inserter(outline.pictures));
  }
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
