#include "jobs/batch_validator.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/extensions.h"
#include "formats/model/outline.h"
#include "formats/model/reader.h"
#include "jobs/kit/job.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/planned_outputs.h"

namespace kiln {
namespace {

// Reads each model as a bake would, only to report what is wrong with it.
absl::Status TryToReadModels(const std::set<std::string>& paths, const InputTree& inputs, Context& context) {
  PictureCache pictures;
  double done = 0;
  for (const std::string& path : paths) {
    KILN_RETURN_IF_ERROR(context.Advance(done++ / static_cast<double>(paths.size())));
    Problems problems;
    ReadModel(inputs, path, {}, pictures, problems);
    context.problems().Append(problems);
  }
  return absl::OkStatus();
}

// Returns the files that a job names directly or by a glob, but not those in the folders that it names.
std::vector<std::string> FilesNamedBy(const BatchJob& job, const std::string& batch,
                                      const InputTree& inputs) {
  std::vector<std::string> files;
  for (const BatchJob::Input& path : PathsReadBy(job)) {
    for (const std::string& file : inputs.Match(batch, path.text)) {
      if (inputs.Contains(file) && inputs.WhyUnavailable(file).empty()) files.push_back(file);
    }
  }
  return files;
}

std::vector<std::string> ListBatchNeeds(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> files = PlannedOutputs::FilesFor(path, inputs);
  for (const BatchJob& job : JobsOfBatch(path, inputs)) {
    for (const BatchJob::Input& read : PathsReadBy(job)) {
      for (std::string& file : FilesAt(path, read.text, inputs)) files.push_back(std::move(file));
    }
    for (const std::string& file : FilesNamedBy(job, path, inputs)) {
      if (HasModelExtension(file)) AddFilesOfModel(file, inputs, files);
    }
  }
  return files;
}

// Returns the manifests that the batch's jobs read, except those that a job overrides with --source-file.
std::vector<std::string> ListManifests(const std::string& path, const InputTree& inputs) {
  std::vector<std::string> manifests;
  for (const BatchJob& job : JobsOfBatch(path, inputs)) {
    if (!FlagValue(job.arguments, "--source-file").empty()) continue;
    for (const std::string& file : FilesNamedBy(job, path, inputs)) {
      const Validator* validator = HasDocumentExtension(file) ? FindClaim(file, inputs).validator : nullptr;
      if (validator != nullptr && validator->list_needs != nullptr && validator->list_handed_on == nullptr)
        manifests.push_back(file);
    }
  }
  return manifests;
}

absl::Status ValidateBatch(const std::string& path, const InputTree& inputs, Context& context) {
  Problems& problems = context.problems();
  const auto json = ReadJson(path, inputs, problems);
  if (!json) return absl::OkStatus();
  const std::vector<BatchJob> jobs = ReadBatch(json->root(), AllKinds());
  // A wrong job name or folder would make the paths below look missing too.
  if (problems.has_errors()) return absl::OkStatus();
  const PlannedOutputs planned(path, inputs);
  std::set<std::string> models;
  for (const BatchJob& job : jobs) {
    for (const auto& [glob, place] : PathsReadBy(job)) {
      if (!FilesAt(path, glob, inputs).empty() || planned.WillWrite(glob, job.name)) continue;
      problems.Error(
          "missing-file", place,
          fmt::format(
              "there is nothing at \"{}\", and no other job makes it; paths start at the batch's folder",
              Printable(glob, 300)));
    }
    for (const std::string& file : FilesNamedBy(job, path, inputs)) {
      if (HasModelExtension(file)) models.insert(file);
    }
  }
  return TryToReadModels(models, inputs, context);
}

}  // namespace

Validator BatchValidator() {
  return {.format = "batch",
          .claim = ClaimAlone<IsBatch>,
          .validate = ValidateBatch,
          .list_needs = ListBatchNeeds,
          .list_handed_on = ListManifests};
}

}  // namespace kiln
