// `kiln diff`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/files.h"
#include "base/text.h"
#include "jobs/diff/sides.h"
#include "jobs/kit/input_list.h"
#include "kiln/v1/diff.pb.h"

namespace kiln::diff {
namespace {

namespace fs = std::filesystem;

// Links to folders are never sent, so a difference in one would go unseen, and --update would write into it.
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

class Command : public TypedCommand<v1::DiffCommand> {
 public:
  std::vector<OutputRedirect> Redirects() const override {
    if (!job().update()) return {};
    if (IsFolder(Accepted()) || IsFolder(Captured())) return {{kUpdateFolder, Accepted()}};
    return {RedirectBeside(kUpdateFolder, Accepted())};
  }

  absl::Status ListInputs(InputList& inputs) override {
    const std::string out = OutputFolder();
    for (const auto& [side, other] : {std::pair(Accepted(), Captured()), {Captured(), Accepted()}}) {
      KILN_RETURN_IF_ERROR(Require(!side.empty() && !Holds(RealPath(side), RealPath(other)),
                                   "A and B must lie apart, with neither inside the other"));
      KILN_RETURN_IF_ERROR(
          Require(out.empty() || !Holds(RealPath(side), RealPath(out)),
                  "-o lies within " + side + ", and would be compared next time; put it elsewhere"));
      KILN_RETURN_IF_ERROR(RefuseLinkedFolders(side));
      AddSide(side, inputs);
    }
    ForEachInput(job(), [](std::string& path) { path = WithForwardSlashes(path); });
    if (job().sources().empty()) return absl::OkStatus();
    inputs.Add(job().sources());
    AddCompanionsOf(job().sources(), inputs);
    return absl::OkStatus();
  }

  std::string Title() const override { return Accepted() + " against " + Captured(); }

 private:
  std::string Accepted() const { return WithForwardSlashes(job().accepted()); }
  std::string Captured() const { return WithForwardSlashes(job().captured()); }

  void Restate(v1::DiffCommand& command) const override {
    if (job().page()) command.set_out("report");
  }

  void FillIn(Job& spec) const override {
    spec.set_page(!typed().out().empty());
    spec.set_accepted_label(Printable(Accepted()));
    spec.set_captured_label(Printable(Captured()));
    spec.set_sources_label(Printable(job().sources()));
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    if (!spec.page()) return {};
    return {{"index.html"}, {"summary.md"}};
  }
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("diff", "Compare pictures, videos or whole folders with accepted ones",
                         "kiln diff golden captures --max-error 2 -o report");
}

}  // namespace kiln::diff
