// `kiln diff`: its flags and its spec.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "jobs/diff/sides.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/spec_checks.h"
#include "kiln/v1/diff.pb.h"

namespace kiln::diff {
namespace {

namespace fs = std::filesystem;
using Job = v1::DiffJob;

bool IsFolder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

// Inputs leave such folders out, so a difference in one would pass, and --update would write through it.
absl::Status RefuseLinkedFolders(const Path& side) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(side, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink(error) && entry->is_directory(error)) {
      return absl::InvalidArgumentError(Printable(entry->path().native()) +
                                        " is a link to a folder; copy that here, or compare it by itself");
    }
  }
  return absl::OkStatus();
}

void AddSide(const Path& side, InputList& inputs) {
  if (inputs.AddFolder(side)) return;
  inputs.Add(side);
  const std::optional<NumberedName> sequence = SequenceOf(side);
  if (!sequence) return;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(side.has_parent_path() ? side.parent_path() : ".", error)) {
    if (sequence->NumberOf(entry.path().filename()))
      inputs.AddFound(side.parent_path(), side.parent_path() / entry.path().filename());
  }
}

class DiffCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {{"A", "", "What was accepted: a picture, a video, frames/%04d.png, or a folder of anything",
             &accepted_},
            {"B", "", "The new capture", &captured_},
            {"--max-error", "LEVELS",
             "How far any pixel may be off, of 255 (default 0, or any with --mean-error)", &max_error_},
            {"--mean-error", "LEVELS", "How far a frame's pixels may be off on average", &mean_error_},
            {"-o,--out", "DIR", "Write a page that shows the differences, with heat maps", &out_},
            {"--update", "", "Accept B: copy what differs over A, and remove from A what B lacks", &update_}};
  }

  std::vector<Detour> Detours() const override {
    std::vector<Detour> detours;
    const std::string accepted = WithForwardSlashes(accepted_);
    if (update_)
      detours.push_back(IsFolder(accepted) || IsFolder(WithForwardSlashes(captured_))
                            ? Detour{kUpdateFolder, accepted}
                            : DetourToFile(kUpdateFolder, accepted));
    if (!out_.empty()) detours.push_back({"", WithForwardSlashes(out_)});
    return detours;
  }

  absl::Status ListInputs(InputList& inputs) override {
    for (std::string* path : {&accepted_, &captured_, &out_}) *path = WithForwardSlashes(*path);
    for (const auto& [side, other] : {std::pair(accepted_, captured_), {captured_, accepted_}}) {
      KILN_RETURN_IF_ERROR(Require(!side.empty() && !Holds(RealPath(side), RealPath(other)),
                                   "A and B must lie apart, with neither inside the other"));
      KILN_RETURN_IF_ERROR(
          Require(out_.empty() || !Holds(RealPath(side), RealPath(out_)),
                  "-o lies within " + side + ", and would be compared next time; put it elsewhere"));
      KILN_RETURN_IF_ERROR(RefuseLinkedFolders(side));
      AddSide(side, inputs);
    }
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    job->set_accepted(inputs.TreePathOf(accepted_));
    job->set_captured(inputs.TreePathOf(captured_));
    if (max_error_) job->mutable_tolerance()->set_max_error(*max_error_);
    if (mean_error_) job->mutable_tolerance()->set_mean_error(*mean_error_);
    job->set_page(!out_.empty());
    job->set_update(update_);
    job->set_accepted_label(Printable(accepted_));
    job->set_captured_label(Printable(captured_));
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& /*spec*/) const override {
    if (out_.empty()) return {};
    return {{"index.html"}};
  }

  std::string Title() const override { return accepted_ + " against " + captured_; }

 private:
  std::string accepted_, captured_, out_;
  std::optional<double> max_error_, mean_error_;
  bool update_ = false;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  KILN_RETURN_IF_ERROR(Require(!job.accepted().empty() && !job.captured().empty(),
                               "a diff job needs two paths, with neither inside the other"));
  KILN_RETURN_IF_ERROR(RequireRange("--max-error", job.tolerance().max_error(), 0, 255));
  KILN_RETURN_IF_ERROR(RequireRange("--mean-error", job.tolerance().mean_error(), 0, 255));
  return RequireTreePaths({job.accepted(), job.captured()});
}

}  // namespace

JobKind Kind() {
  return {.name = "diff",
          .summary = "Compare pictures, videos or whole folders with accepted ones",
          .example = "kiln diff golden captures --max-error 2 -o report",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<DiffCommand>(); },
          .writes_files = false};
}

}  // namespace kiln::diff
