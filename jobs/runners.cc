#include "base/text.h"
#include "jobs/job.h"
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
  return runners;
}

const std::vector<Validator>& AllValidators() {
  static const std::vector<Validator> kValidators = [] {
    std::vector<Validator> all;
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
      AsciiLower(path).ends_with(".json") ? inputs.Read(path, left_for_the_validator) : std::nullopt;
  const auto json = text ? JsonDocument::Parse(*text, path, left_for_the_validator) : nullptr;
  const Candidate candidate = json ? Candidate{path, json->root().Keys(), json->root()} : Candidate{path};
  for (const Validator& validator : AllValidators()) {
    if (std::vector<std::string> files = validator.claim(candidate, inputs); !files.empty()) {
      return {&validator, std::move(files)};
    }
  }
  return {};
}

}  // namespace kiln
