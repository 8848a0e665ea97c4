#include "jobs/media/model_inputs.h"

#include "jobs/media/imported/outline.h"

namespace kiln {

void AddModelNeeds(const Path& model, InputList& inputs) {
  const std::string name = model.filename();
  const ModelOutline outline = OutlineModel(inputs.ContentOf(model).value_or(""), name);
  for (const std::string& reference : outline.references) inputs.AddReference(model, reference);
  for (const std::string& library : outline.libraries) {
    const std::optional<Path> file = inputs.AddReference(model, library);
    if (!file) continue;
    for (const std::string& picture : OutlineLibrary(inputs.ContentOf(*file).value_or(""), library, name)) {
      inputs.AddReference(model, picture);
    }
  }
}

}  // namespace kiln
