// `kiln sheets`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/sheet/folder.h"
#include "jobs/kit/sheet_files.h"
#include "jobs/sheets/overrides.h"
#include "jobs/sheets/source_inputs.h"

namespace kiln::sheets {
namespace {

// A name such as walk_%04d.png or walk_*.png stands for the matching files, in case no shell expanded it.
std::vector<Path> Expanded(const std::string& source) {
  std::error_code error;
  const Path path = std::filesystem::exists(source, error) ? source : WithForwardSlashes(source);
  std::string pattern = path.filename();
  if (const size_t mark = pattern.find('%'), end = pattern.find_first_not_of("0123456789", mark + 1);
      mark != std::string::npos && end != std::string::npos && pattern[end] == 'd') {
    pattern.replace(mark, end + 1 - mark, "*");
  }
  if (std::filesystem::exists(path, error)) return {path};
  std::vector<Path> matches;
  for (const auto& entry :
       std::filesystem::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", error)) {
    if (MatchesGlob(FoldPath(pattern), FoldPath(entry.path().filename().native())))
      matches.push_back(path.parent_path() / entry.path().filename());
  }
  std::ranges::sort(matches);
  return matches.empty() ? std::vector{path} : matches;
}

class Command : public TypedCommand<v1::SheetsCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    KILN_RETURN_IF_ERROR(Require(!job.sources().empty() || job.has_packed_folder(),
                                 "a sheets job needs a source or a packed folder"));
    KILN_RETURN_IF_ERROR(Require(job.name().empty() || WhyNotSheetName(job.name()).empty(),
                                 "--name: " + WhyNotSheetName(job.name())));
    GivenOptions options;
    return ApplyOverrides(job.overrides(), /*with_cuts=*/true, options);
  }

  // It is quick enough as it is.
  static void MakeDraft(Job& /*job*/) {}

  absl::Status ListInputs(InputList& inputs) override {
    const bool only_index = typed().index();
    for (const absl::Status& status :
         {Require(only_index || !job().sources().empty(), "name a source, or give --index"),
          Require(!only_index || (job().only().empty() && job().name().empty()),
                  "--index packs nothing, so it takes no --only or --name"),
          Require(!only_index || IsFolder(OutputFolder()), "--index needs -o DIR to be a folder of sheets"),
          CheckFlags()}) {
      KILN_RETURN_IF_ERROR(status);
    }
    for (const std::string& source : only_index ? std::vector<std::string>() : NamedInputs())
      std::ranges::move(Expanded(source), std::back_inserter(paths_));
    AddSources(paths_, inputs);
    if (!typed().out().empty()) AddSheetFolder(typed().out(), SheetParts::kOptions, inputs);
    return absl::OkStatus();
  }

  std::string Title() const override { return typed().index() ? kSheetIndex : JobCommand::Title(); }

 private:
  void Complete(const InputList& inputs, Job& spec) const override {
    spec.clear_sources();
    for (const Path& path : paths_) spec.add_sources(inputs.TreePathOf(path));
    if (!typed().out().empty()) spec.set_packed_folder(inputs.TreePathOf(typed().out()));
  }

  void FillIn(Job& spec) const override {
    if (typed().once()) spec.mutable_overrides()->set_loop(false);
  }

  absl::Status CheckFlags() const {
    KILN_RETURN_IF_ERROR(
        Require(!job().overrides().loop() || !typed().once(), "give --loop or --once, not both"));
    return Require(!HasEnding(job().name(), {".png", ".json"}), "--name takes no extension");
  }

  absl::Status Interpret(const NameFilter& /*is_folder*/) override {
    if (typed().index()) {
      job().set_packed_folder(typed().out());
      job().clear_sources();
    }
    return CheckFlags();
  }

  void Restate(v1::SheetsCommand& command) const override {
    command.set_once(job().overrides().has_loop() && !job().overrides().loop());
    if (command.once()) command.mutable_job()->mutable_overrides()->clear_loop();
    command.set_index(job().sources().empty());
    if (command.index()) command.set_out(job().packed_folder().empty() ? "." : job().packed_folder());
    command.mutable_job()->clear_packed_folder();
  }

  // The sources, with their patterns expanded.
  std::vector<Path> paths_;
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("sheets",
                         "Pack flipbook sheets from scripts, strips, GIFs, Aseprite files and atlases",
                         "kiln sheets fire.px.js explosion.gif -o vfx", AddCompanions);
}

}  // namespace kiln::sheets
