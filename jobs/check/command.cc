// `kiln check`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "formats/limits.h"
#include "jobs/check/lister.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/spec_checks.h"
#include "kiln/v1/check.pb.h"

namespace kiln::check {
namespace {

class CheckCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {{"PATH", "", "A file of any format that Kiln reads or writes, or a folder to search for them",
             &paths_},
            {"--stack", "", "The paths are art packs, lowest first: show which wins what, and the credits",
             &stack_}};
  }

  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& path : paths_) lister_.Add(path, inputs);
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<v1::CheckJob>();
    for (const std::string& path : paths_) job->add_paths(inputs.TreePathOf(path));
    job->set_stack(stack_);
    for (size_t i = 0; stack_ && i < paths_.size(); ++i) job->add_labels(Printable(paths_[i]));
    for (const auto& [manifest, file] : lister_.sources()) {
      v1::CheckJob::Source& source = *job->add_sources();
      source.set_manifest(inputs.TreePathOf(manifest));
      source.set_file(inputs.TreePathOf(file));
    }
    return job;
  }

  std::string Title() const override { return JoinNames(paths_, 2); }

 private:
  std::vector<std::string> paths_;
  bool stack_ = false;
  Lister lister_;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const v1::CheckJob&>(spec);
  KILN_RETURN_IF_ERROR(RequireRange("the number of paths", job.paths_size(), 1, limits::kTasksPerJob));
  return RequireTreePaths({job.paths().begin(), job.paths().end()});
}

}  // namespace

JobKind Kind() {
  return {.name = "check",
          .summary = "Validate models, art packs, pictures, sprites, scenes and the rest",
          .example = "kiln check sprites bake.json",
          .spec = &v1::CheckJob::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<CheckCommand>(); },
          .writes_files = false,
          .lists_many_files = true};
}

}  // namespace kiln::check
