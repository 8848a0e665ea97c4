#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/batch.h"
#include "jobs/job.h"
#include "jobs/media/recording/parts.h"
#include "kind_list.h"

namespace kiln {

namespace {

std::vector<std::string> ClaimBatch(const Candidate& candidate, const InputTree& /*inputs*/) {
  const bool is_batch =
      candidate.ListsObjectsWith("jobs", "kind") || FileNameOf(candidate.path) == "batch.json";
  return is_batch ? std::vector{candidate.path} : std::vector<std::string>();
}

// Its inputs may be for its own jobs to make, so they are not looked for.
absl::Status ValidateBatch(const std::string& path, const InputTree& inputs, Context& context) {
  const std::optional<std::string> text = inputs.Read(path, context.problems());
  if (const auto json = text ? JsonDocument::Parse(*text, path, context.problems()) : nullptr)
    ReadBatch(json->root(), AllKinds());
  return absl::OkStatus();
}

}  // namespace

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
    std::vector<Validator> all = {{"batch", ClaimBatch, ValidateBatch}};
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
