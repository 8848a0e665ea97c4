#include "jobs/bake/companions.h"

#include "formats/document/json_formats.h"
#include "formats/model/outline.h"
#include "jobs/bake/manifest.h"
#include "jobs/kit/model_inputs.h"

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
