#include "jobs/media/model_inputs.h"

#include "base/tree_path.h"
#include "jobs/media/gltf/outline.h"
#include "jobs/media/imported/outline.h"
#include "jobs/references.h"
#include "jobs/spelling.h"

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

std::vector<Path> AddModelsMatching(const Path& from, std::string_view reference, InputList& inputs) {
  if (!HasWildcards(reference) || HasModelExtension(reference)) return inputs.AddMatches(from, reference);
  std::vector<Path> models;
  const PathGlob glob(reference);
  const Path folder =
      FindIgnoringCase(from.has_parent_path() ? from.parent_path() : ".", glob.folder).value_or("");
  for (const Path& file :
       folder.empty() ? std::vector<Path>() : inputs.ListFolder(folder).value_or(std::vector<Path>())) {
    if (!HasModelExtension(file.native()) || !glob.Matches(file.native())) continue;
    if (const auto model = inputs.AddReference(from, JoinPath(glob.folder, file.native())))
      models.push_back(*model);
  }
  return models;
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
