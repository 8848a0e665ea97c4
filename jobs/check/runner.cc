// Finds what the kinds' validators know among the paths, and gives each find a task.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/job.h"
#include "jobs/media/json.h"
#include "kiln/v1/check.pb.h"

namespace kiln::check {
namespace {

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

std::string KnownFormats() {
  std::vector<std::string> names;
  for (const Validator& validator : AllValidators()) names.push_back(validator.format);
  return JoinNames(names);
}

// Shallow files come first, so that a sprite claims its twin before the twin is taken for a sprite of its
// own.
std::vector<std::string> FilesToTry(const InputTree& inputs, const std::string& path) {
  if (inputs.Contains(path)) return {path};
  std::vector<std::string> files = inputs.FilesBelow(path);
  const auto rank = [](const std::string& file) {
    return std::pair(std::count(file.begin(), file.end(), '/'), !file.ends_with(".json"));
  };
  std::stable_sort(files.begin(), files.end(),
                   [&](const std::string& a, const std::string& b) { return rank(a) < rank(b); });
  return files;
}

class Planner {
 public:
  Planner(const InputTree& inputs, v1::Plan& plan) : inputs_(inputs), plan_(plan) {}

  // Whether the file is, or is part of, something that will be checked.
  bool Try(const std::string& file) {
    if (claimed_.contains(file)) return true;
    Problems left_for_the_task;
    const std::optional<std::string> text =
        AsciiLower(file).ends_with(".json") ? inputs_.Read(file, left_for_the_task) : std::nullopt;
    const auto json = text ? JsonDocument::Parse(*text, file, left_for_the_task) : nullptr;
    const Candidate candidate = json ? Candidate{file, json->root().Keys(), json->root()} : Candidate{file};
    for (const Validator& validator : AllValidators()) {
      const std::vector<std::string> files = validator.claim(candidate, inputs_);
      if (files.empty()) continue;
      claimed_.insert(files.begin(), files.end());
      AddTask(validator.format, file, files);
      return true;
    }
    return false;
  }

  // With no format, the task says why `path` cannot be checked.
  void AddTask(const std::string& format, const std::string& path, const std::vector<std::string>& files) {
    v1::CheckTask spec;
    spec.set_format(format);
    spec.set_path(path);
    v1::PlannedTask& task = *plan_.add_tasks();
    task.set_name(path);
    task.mutable_spec()->PackFrom(spec);
    for (const std::string& file : std::set(files.begin(), files.end())) {
      if (inputs_.Contains(file)) task.add_inputs(file);
    }
  }

 private:
  const InputTree& inputs_;
  v1::Plan& plan_;
  std::set<std::string> claimed_;
};

void ExplainUnknown(const std::string& path, const InputTree& inputs, Problems& problems) {
  if (!inputs.Contains(path)) {
    return problems.Error(
        "missing-file", {path.empty() ? "." : path},
        fmt::format("there is nothing here of a format that Kiln checks ({}); check the path",
                    KnownFormats()));
  }
  const std::optional<std::string> bytes = inputs.Read(path, problems);
  if (!bytes || (AsciiLower(path).ends_with(".json") && !JsonDocument::Parse(*bytes, path, problems))) return;
  problems.Error("unknown-format", {path},
                 fmt::format("this is of no format that Kiln checks ({})", KnownFormats()));
}

class CheckRunner : public TypedRunner<v1::CheckJob, v1::CheckTask> {
 public:
  absl::Status Plan(const v1::CheckJob& job, const InputTree& inputs, Context& context,
                    v1::Plan& plan) override {
    Planner planner(inputs, plan);
    for (const std::string& path : std::set(job.paths().begin(), job.paths().end())) {
      bool found = false;
      for (const std::string& file : FilesToTry(inputs, path)) {
        found = planner.Try(file) || found;
        KILN_RETURN_IF_ERROR(context.Advance(0));
      }
      if (!found) planner.AddTask("", path, {path});
    }
    return absl::OkStatus();
  }

  absl::Status Run(const v1::CheckTask& task, const InputTree& inputs, Context& context,
                   OutputTree& /*outputs*/) override {
    context.Count("checked", 1);
    for (const Validator& validator : AllValidators()) {
      if (validator.format == task.format()) return validator.validate(task.path(), inputs, context);
    }
    ExplainUnknown(task.path(), inputs, context.problems());
    return absl::OkStatus();
  }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<CheckRunner>(); }

}  // namespace kiln::check
