// `kiln check`: its spec and the files that it needs.
#include "jobs/command.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/input_list.h"
#include "jobs/limits.h"
#include "kiln/v1/check.pb.h"

namespace kiln::check {
namespace {

class CheckCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {
        {"PATH", "", "A file, or a folder to search for sprites, manifests, scenes and effects", &paths_}};
  }

  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& path : paths_) {
      if (inputs.AddFolder(path)) continue;
      inputs.Add(path);
      for (const JobKind& kind : AllKinds()) {
        if (kind.add_companions != nullptr) kind.add_companions(path, inputs);
      }
    }
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<v1::CheckJob>();
    for (const std::string& path : paths_) job->add_paths(inputs.TreePathOf(path));
    return job;
  }

  std::string Title() const override { return JoinNames(paths_, 2); }

 private:
  std::vector<std::string> paths_;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const v1::CheckJob&>(spec);
  if (job.paths().empty() || job.paths_size() > limits::kTasksPerJob) {
    return absl::InvalidArgumentError(fmt::format("a check takes from 1 to {} paths", limits::kTasksPerJob));
  }
  for (const std::string& path : job.paths()) {
    if (path.empty() || IsTreePath(path)) continue;
    return absl::InvalidArgumentError(fmt::format("\"{}\" is not a usable path", Printable(path)));
  }
  return absl::OkStatus();
}

}  // namespace

JobKind Kind() {
  return {.name = "check",
          .summary = "Validate sprites, clips, manifests, scenes and effects",
          .example = "kiln check sprites bake.json",
          .spec = &v1::CheckJob::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<CheckCommand>(); },
          .writes_files = false};
}

}  // namespace kiln::check
