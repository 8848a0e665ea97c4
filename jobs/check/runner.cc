// Finds what the kinds' validators know among the paths, and gives each find a task, or a place in a batch.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/check/stack.h"
#include "jobs/check/validators.h"
#include "jobs/job.h"
#include "jobs/media/json.h"
#include "jobs/media/pack/pack_inputs.h"
#include "jobs/media/pack/source.h"
#include "kiln/v1/check.pb.h"

namespace kiln::check {
namespace {

std::string KnownFormats() {
  std::vector<std::string> names;
  for (const Validator& validator : AllValidators()) names.push_back(validator.format);
  return JoinNames(names);
}

// Shallow files come first, so that a sprite claims its twin before the twin is taken for a sprite of its
// own. For the like reason, pictures come last.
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
  Planner(const InputTree& inputs, v1::Plan& plan) : inputs_(inputs), plan_(plan) {}

  // Whether the file is, or is part of, something that will be checked.
  // A model or a picture that the user named is checked on its own, even if it is also part of a pack.
  bool Try(const std::string& file, bool is_named) {
    const bool is_claimed = claimed_.contains(file);
    if (is_claimed && (!is_named || batched_.contains(file))) return true;
    const auto [validator, files] = FindClaim(file, inputs_);
    if (validator == nullptr || (is_claimed && !IsCommon(*validator))) return is_claimed;
    claimed_.insert(files.begin(), files.end());
    IsCommon(*validator) ? AddToBatch(file, files) : AddTask(validator->format, file, files);
    return true;
  }

  // A slip of the hand would otherwise take a file out of the check, since its keys tell its format.
  void WarnIfUnreadable(const std::string& file, Problems& problems) const {
    if (claimed_.contains(file) || !HasEnding(file, ".json")) return;
    Problems found;
    if (const auto text = inputs_.Read(file, found)) JsonDocument::Parse(*text, file, found);
    for (const Problem& problem : found.list()) {
      if (problem.code == "bad-json")
        problems.Warning(problem.code, problem.place, "it was not checked, as " + problem.message);
    }
  }

  // With no format, the task says why `path` cannot be checked.
  void AddTask(const std::string& format, const std::string& path, const std::vector<std::string>& files) {
    v1::CheckTask spec;
    spec.set_format(format);
    spec.set_path(path);
    AddTask(path, spec, files);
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
    AddTask("stack", spec, files);
  }

  void EndBatch() {
    if (batch_.batch().empty()) return;
    AddTask(JoinNames(std::vector(batch_.batch().begin(), batch_.batch().end()), 1), batch_, batch_files_);
    batch_.Clear();
    batch_files_.clear();
  }

 private:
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

  void AddTask(const std::string& name, const v1::CheckTask& spec, const std::vector<std::string>& files) {
    v1::PlannedTask& task = *plan_.add_tasks();
    task.set_name(name);
    task.mutable_spec()->PackFrom(spec);
    for (const std::string& file : std::set(files.begin(), files.end())) {
      if (inputs_.Contains(file)) task.add_inputs(file);
    }
  }

  const InputTree& inputs_;
  v1::Plan& plan_;
  std::set<std::string> claimed_;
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
  // Each may hold a large picture.
  const int threads = std::min(context.threads(), 8);
  // Few enough at a time that progress shows, however large they are.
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

class CheckRunner : public TypedRunner<v1::CheckJob, v1::CheckTask> {
 public:
  absl::Status Plan(const v1::CheckJob& job, const InputTree& inputs, Context& context,
                    v1::Plan& plan) override {
    Planner planner(inputs, plan);
    for (const std::string& path : std::set(job.paths().begin(), job.paths().end())) {
      bool found = false;
      for (const std::string& file : FilesToTry(inputs, path)) {
        found = planner.Try(file, /*is_named=*/file == path) || found;
        KILN_RETURN_IF_ERROR(context.Advance(0));
      }
      if (!found) planner.AddTask("", path, {path});
    }
    planner.EndBatch();
    for (const std::string& path : job.paths()) {
      for (const std::string& file : inputs.FilesBelow(path))
        planner.WarnIfUnreadable(file, context.problems());
    }
    if (job.stack()) planner.AddStack(job, context.problems());
    return absl::OkStatus();
  }

  absl::Status Run(const v1::CheckTask& task, const InputTree& inputs, Context& context,
                   OutputTree& /*outputs*/) override {
    if (!task.stack().empty()) return ReportStack(task, inputs, context);
    if (!task.batch().empty()) return CheckBatch(task, inputs, context);
    const auto validator = std::ranges::find(AllValidators(), task.format(), &Validator::format);
    if (validator == AllValidators().end()) {
      ExplainUnknown(task.path(), inputs, context.problems());
    } else {
      KILN_RETURN_IF_ERROR(validator->validate(task.path(), inputs, context));
    }
    context.Count("checked", context.problems().has_errors() ? 0 : 1);
    return absl::OkStatus();
  }

  std::vector<Validator> Validators() const override { return CommonValidators(); }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<CheckRunner>(); }

}  // namespace kiln::check
