#include "jobs/kit/model_inputs.h"

#include "base/tree_path.h"

namespace kiln {

void AddModelNeeds(const Path& model, InputList& inputs, ModelUse use) {
  const auto read = [&](const std::string& reference) {
    const std::optional<Path> file = inputs.AddReference(model, reference);
    return file ? inputs.ContentOf(*file).value_or("") : "";
  };
  const auto add = [&](const std::string& reference) {
    const std::optional<Path> file = inputs.AddReference(model, reference);
    return file && inputs.IsAvailable(*file);
  };
  FollowModelReferences(inputs.ContentOf(model).value_or(""), model.filename().native(), use, read, add);
}

std::vector<std::string> ReferencesOfModel(const std::string& model, const InputTree& inputs) {
  Problems left_for_the_task;
  std::vector<std::string> references;
  const auto read = [&](const std::string& reference) {
    return inputs.ReadReference({model}, references.emplace_back(reference), left_for_the_task).value_or("");
  };
  const auto add = [&](const std::string& reference) {
    const auto file = inputs.Resolve(model, references.emplace_back(reference));
    return file && inputs.WhyUnavailable(file->path).empty();
  };
  FollowModelReferences(inputs.Read(model, left_for_the_task).value_or(""), FileNameOf(model),
                        ModelUse::kCheck, read, add);
  return references;
}

void AddFilesOfModel(const std::string& model, const InputTree& inputs, std::vector<std::string>& files) {
  files.push_back(model);
  for (const std::string& reference : ReferencesOfModel(model, inputs)) {
    if (const auto found = inputs.Resolve(model, reference)) files.push_back(found->path);
  }
}

}  // namespace kiln
