#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "jobs/batch_validator.h"
#include "jobs/kit/job.h"
#include "jobs/kit/recording/parts.h"
#include "kind_list.h"

namespace kiln {

#define KILN_DECLARE(name)                \
  namespace name {                        \
  std::unique_ptr<JobRunner> NewRunner(); \
  }
KILN_FOR_EACH_KIND(KILN_DECLARE)

JobRunners AllRunners() {
  JobRunners runners;
#define KILN_LIST(name) runners.push_back(name::NewRunner());
  KILN_FOR_EACH_KIND(KILN_LIST)
  runners.push_back(NewJoinRunner());
  return runners;
}

const std::vector<Validator>& AllValidators() {
  static const std::vector<Validator> kValidators = [] {
    std::vector<Validator> all = {BatchValidator()};
    for (const auto& runner : AllRunners()) {
      for (Validator& validator : runner->Validators()) all.push_back(std::move(validator));
    }
    return all;
  }();
  return kValidators;
}

Claim FindClaim(const std::string& path, const InputTree& inputs) {
  Problems left_for_the_validator;
  const std::optional<std::string> text =
      HasEnding(path, ".json") ? inputs.Read(path, left_for_the_validator) : std::nullopt;
  const ParsedCandidate candidate(path, text.value_or(""));
  for (const Validator& validator : AllValidators()) {
    if (std::vector<std::string> files = validator.claim(candidate, inputs); !files.empty()) {
      return {&validator, std::move(files)};
    }
  }
  return {};
}

}  // namespace kiln
