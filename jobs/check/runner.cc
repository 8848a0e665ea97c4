// Plans and runs a check. Each file that a validator claims gets a task, or joins a batch of small checks.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/manifest.h"
#include "formats/artpack/source.h"
#include "formats/document/json.h"
#include "jobs/check/steps.h"
#include "kiln/v1/check.pb.h"

namespace kiln::check {
namespace {

std::string KnownFormats() {
  std::vector<std::string> names;
  for (const Validator& validator : AllValidators()) names.push_back(validator.format);
  return JoinNames(names);
}

// Returns the files at `path` in the order in which to offer them to the validators. Shallow files come
// first, so that a sprite claims its twin. Pictures come last, so that whatever they belong to claims them.
std::vector<std::string> FilesToTry(const InputTree& inputs, const std::string& path) {
  if (inputs.Contains(path)) return {path};
  std::vector<std::string> files = inputs.FilesBelow(path);
  const auto rank = [](const std::string& file) {
    return std::tuple(file.ends_with(".png"), std::count(file.begin(), file.end(), '/'),
                      !art::IsManifestName(file), !file.ends_with(".json"));
  };
  std::ranges::stable_sort(files, {}, rank);
  return files;
}

class Planner {
 public:
  Planner(const v1::CheckJob& job, const InputTree& inputs, v1::Plan& plan) : inputs_(inputs), plan_(plan) {
    for (const v1::CheckJob::Source& source : job.sources()) sources_[source.manifest()] = source.file();
  }

  // Plans a check of the file, and returns whether it is, or is part of, something that will be checked. A
  // model or a picture that the user named is checked on its own, even if it is also part of a pack.
  bool Try(const std::string& file, bool is_named) {
    const bool is_claimed = claimed_.contains(file);
    if (is_claimed && (!is_named || batched_.contains(file))) return true;
    const bool is_read = read_.contains(file);
    const auto [validator, files] = FindClaim(file, inputs_);
    if (validator == nullptr || (is_read && !IsCommon(*validator))) return is_read;
    claimed_.insert(files.begin(), files.end());
    // A pack claims its whole folder, and reads only what its manifest names.
    for (const std::string& each : files) {
      if (!art::IsManifestName(file) || each == file || HasEnding(each, ".bin")) read_.insert(each);
    }
    IsCommon(*validator) ? AddToBatch(file, files) : AddCheck(*validator, file, files);
    return true;
  }

  // Checks the manifests that batches name, unless they are checked already. Each sees what its batch makes.
  void AddHandedOn() {
    for (const auto& [manifest, batch_files] : std::exchange(handed_on_, {})) {
      if (!read_.insert(manifest).second) continue;
      auto [validator, files] = FindClaim(manifest, inputs_);
      files.insert(files.end(), batch_files.begin(), batch_files.end());
      AddCheck(*validator, manifest, files);
    }
  }

  // Warns of JSON that does not parse. A format is recognised by its keys, so a typing mistake would
  // otherwise take the file out of the check unnoticed.
  void WarnIfUnreadable(const std::string& file, Problems& problems) const {
    if (claimed_.contains(file) || !HasEnding(file, ".json")) return;
    Problems found;
    ReadJson(file, inputs_, found);
    for (const Problem& problem : found.list()) {
      if (problem.code == "bad-json")
        problems.Warning("bad-json", problem.place, "it was not checked, as " + problem.message);
    }
  }

  // Adds a task with no format, which reports why `path` cannot be checked.
  void AddUnknown(const std::string& path) {
    v1::CheckTask spec;
    spec.set_path(path);
    AssignInputs({path}, inputs_, AddTask(path, spec, plan_));
  }

  void AddStack(const v1::CheckJob& job, Problems& problems) {
    v1::CheckTask spec;
    std::vector<std::string> files;
    for (int i = 0; i < job.paths_size(); ++i) {
      const std::string& path = job.paths(i);
      const std::string pack = art::FindPack(inputs_, path);
      if (pack.empty()) {
        problems.Error(
            "missing-file", {path.empty() ? "." : path},
            "there is no art pack here; --stack takes folders that hold manifest.toml, and packed files");
        continue;
      }
      v1::CheckTask::Layer& layer = *spec.add_stack();
      layer.set_path(pack);
      layer.set_label(i < job.labels_size() ? job.labels(i) : path);
      for (std::string& file : art::FilesOfPack(inputs_, pack)) files.push_back(std::move(file));
    }
    AssignInputs(files, inputs_, AddTask("stack", spec, plan_));
  }

  void EndBatch() {
    if (batch_.batch().empty()) return;
    const std::string name = JoinNames(std::vector(batch_.batch().begin(), batch_.batch().end()), 1);
    AssignInputs(batch_files_, inputs_, AddTask(name, batch_, plan_));
    batch_.Clear();
    batch_files_.clear();
  }

 private:
  void AddCheck(const Validator& validator, const std::string& path, std::vector<std::string> files) {
    v1::CheckTask spec;
    spec.set_format(validator.format);
    spec.set_path(path);
    if (validator.list_needs != nullptr)
      std::ranges::copy(validator.list_needs(path, inputs_), std::back_inserter(files));
    if (validator.validate_with_source != nullptr && sources_.contains(path))
      spec.set_source(files.emplace_back(sources_.at(path)));
    AssignInputs(files, inputs_, AddTask(path, spec, plan_));
    if (validator.list_handed_on == nullptr) return;
    for (const std::string& manifest : validator.list_handed_on(path, inputs_))
      std::ranges::copy(files, std::back_inserter(handed_on_[manifest]));
  }

  // Where a batch ends depends on a name, not a count, so that one more file leaves the other batches cached.
  void AddToBatch(const std::string& path, const std::vector<std::string>& files) {
    constexpr size_t kUsualBatch = 64;
    batch_.add_batch(path);
    batched_.insert(path);
    batch_files_.insert(batch_files_.end(), files.begin(), files.end());
    if (std::hash<std::string_view>()(FileNameOf(path)) % kUsualBatch == 0 ||
        batch_.batch().size() == 4 * kUsualBatch)
      EndBatch();
  }

  const InputTree& inputs_;
  v1::Plan& plan_;
  std::set<std::string> claimed_;
  // The claimed files that are sure to be read.
  std::set<std::string> read_;
  // The heightmap that the client found for each manifest.
  std::map<std::string, std::string> sources_;
  // For each manifest that batches name, the files that those batches need.
  std::map<std::string, std::vector<std::string>> handed_on_;
  std::set<std::string> batched_;
  v1::CheckTask batch_;
  std::vector<std::string> batch_files_;
};

void ExplainUnknown(const std::string& path, const InputTree& inputs, Problems& problems) {
  if (!inputs.Contains(path)) {
    return problems.Error(
        "missing-file", {path.empty() ? "." : path},
        fmt::format("there is nothing here of a format that Kiln checks ({}); check the path",
                    KnownFormats()));
  }
  const std::optional<std::string> bytes = inputs.Read(path, problems);
  if (!bytes || (HasEnding(path, ".json") && !JsonDocument::Parse(*bytes, path, problems))) return;
  problems.Error("unknown-format", {path},
                 fmt::format("this is of no format that Kiln checks ({})", KnownFormats()));
}

absl::Status CheckBatch(const v1::CheckTask& task, const InputTree& inputs, Context& context) {
  // Each thread may hold a large picture.
  const int threads = std::min(context.threads(), 8);
  // Files are checked few enough at a time that progress shows, however large they are.
  const int wave = 16 * threads;
  for (int first = 0; first < task.batch_size(); first += wave) {
    std::vector<Problems> found(std::min(wave, task.batch_size() - first));
    WithThreads(threads, [&] {
      ParallelFor(static_cast<int>(found.size()),
                  [&](int i) { CheckCommonFile(task.batch(first + i), inputs, found[i]); });
    });
    for (const Problems& problems : found) {
      context.problems().Append(problems);
      context.Count("checked", problems.has_errors() ? 0 : 1);
    }
    KILN_RETURN_IF_ERROR(context.Advance(static_cast<double>(first) / task.batch_size()));
  }
  return absl::OkStatus();
}

absl::Status PlanJob(const v1::CheckJob& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  if (!job.outline().empty()) {
    v1::CheckTask spec;
    *spec.mutable_outline() = job;
    AssignInputs(inputs.FilesBelow(""), inputs, AddTask("outline", spec, plan));
    return absl::OkStatus();
  }
  Planner planner(job, inputs, plan);
  for (const std::string& path : std::set(job.paths().begin(), job.paths().end())) {
    bool found = false;
    for (const std::string& file : FilesToTry(inputs, path)) {
      found = planner.Try(file, /*is_named=*/file == path) || found;
      KILN_RETURN_IF_ERROR(context.Advance(0));
    }
    if (!found) planner.AddUnknown(path);
  }
  planner.AddHandedOn();
  planner.EndBatch();
  for (const std::string& path : job.paths()) {
    for (const std::string& file : inputs.FilesBelow(path))
      planner.WarnIfUnreadable(file, context.problems());
  }
  if (job.stack()) planner.AddStack(job, context.problems());
  return absl::OkStatus();
}

absl::Status RunTask(const v1::CheckTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  if (task.has_outline()) return WriteOutline(task.outline(), inputs, context, outputs);
  if (!task.stack().empty()) return ReportStack(task, inputs, context);
  if (!task.batch().empty()) return CheckBatch(task, inputs, context);
  const auto validator = std::ranges::find(AllValidators(), task.format(), &Validator::format);
  if (validator == AllValidators().end()) {
    ExplainUnknown(task.path(), inputs, context.problems());
  } else if (!task.source().empty() && validator->validate_with_source != nullptr) {
    KILN_RETURN_IF_ERROR(validator->validate_with_source(task.path(), task.source(), inputs, context));
  } else {
    KILN_RETURN_IF_ERROR(validator->validate(task.path(), inputs, context));
  }
  context.Count("checked", context.problems().has_errors() ? 0 : 1);
  return absl::OkStatus();
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  return RunnerOf(PlanJob, RunTask, {.validators = CommonValidators()});
}

}  // namespace kiln::check
