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
    for (const auto& runner : AllRunners()) std::ranges::copy(runner->validators(), std::back_inserter(all));
    return all;
  }();
  return kValidators;
}

Claim FindClaim(const std::string& path, const InputTree& inputs) {
  const ParsedCandidate candidate(path, HasEnding(path, ".json") ? Peek(path, inputs) : "");
  for (const Validator& validator : AllValidators()) {
    if (std::vector<std::string> files = validator.claim(candidate, inputs); !files.empty()) {
      return {&validator, std::move(files)};
    }
  }
  return {};
}

}  // namespace kiln
