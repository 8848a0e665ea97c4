#include "jobs/bake/companions.h"

#include "jobs/bake/manifest.h"
#include "jobs/media/json_formats.h"
#include "jobs/media/model_inputs.h"
#include "jobs/media/model_outline.h"

namespace kiln::bake {

void AddCompanions(const std::string& file, InputList& inputs) {
  const std::string text = inputs.ContentOf(file).value_or("");
  if (!IsBakeManifest(ParsedCandidate(file, text))) return;
  const FindFiles add_models = [&](std::string_view reference) {
    for (const Path& model : inputs.AddMatches(file, reference, HasModelExtension))
      AddModelNeeds(model, inputs);
    return std::vector<std::string>();
  };
  Problems left_for_the_job;
  ReadManifest(text, file, {}, add_models, left_for_the_job);
}

}  // namespace kiln::bake
