// `kiln gallery`: its flags, its spec, the files that it needs, and the questions that need no job.
#include "jobs/kit/command.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/effects/library.h"
#include "formats/limits.h"
#include "formats/references.h"
#include "jobs/gallery/selection.h"
#include "jobs/gallery/sheet_pages.h"
#include "jobs/kit/effect_inputs.h"
#include "jobs/kit/recording/flags.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/kit/sheet_files.h"
#include "jobs/kit/spec_checks.h"
#include "kiln/v1/gallery.pb.h"

namespace kiln::gallery {
namespace {

using Job = v1::GalleryJob;

std::string ListSheets(const Job& job, const InputTree& inputs, Problems& problems) {
  std::string lines;
  for (const SheetPage& page : SelectSheets(job, inputs, problems).pages) {
    for (const std::string& name : page.names) lines += Printable(name) + '\n';
  }
  return problems.has_errors() ? "" : lines;
}

class GalleryCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    std::vector<Flag> flags = {
        {"[SELECTOR]", "",
         "Keys, prefix*, groups, group:family, all and page:N, with commas (default: the four prototypes)",
         &selectors_},
        {"--effects", "PATH", "An effects file, or a folder of them, to lay over Kiln's. May be repeated",
         &effects_},
        {"--catalogue", "FILE", "In place of Kiln's", &catalogue_},
        {"--list", "", "Print the selected keys, and record nothing", &list_},
        {"--coverage", "", "Print which of the catalogue's keys have an effect, and exit 1 if any has none",
         &coverage_},
        {"--all-pages", "", "Record every page, and an index.html, into -o DIR", &all_pages_},
        {"--palette", "NAME", "In place of each effect's", &palette_},
        {"--seed", "N", "Fixes all that is random (default 0)", &seed_},
        {"--sheets", "DIR", "Show the flipbook sheets there, in place of effects (default: all of them)",
         &sheets_},
        {"--hold-frame", "N", "Hold every sheet on this frame, from 0", &hold_frame_},
    };
    recording_.AddTo(flags, "What to write (default: gallery.mp4)");
    return flags;
  }

  std::vector<Detour> Detours() const override { return recording_.DetourFrom(""); }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(
        Require(IsUtf8(JoinNames(selectors_, SIZE_MAX) + palette_), "selectors and palettes must be UTF-8"));
    KILN_RETURN_IF_ERROR(Require(!list_ || !coverage_, "give --list or --coverage, not both"));
    KILN_RETURN_IF_ERROR(Require(!coverage_ || selectors_.empty(),
                                 "--coverage is of the whole catalogue, and takes no selector"));
    KILN_RETURN_IF_ERROR(Require(!all_pages_ || !recording_.has_file(),
                                 "--all-pages names its own videos; give -o DIR, not --record"));
    for (const std::string& path : effects_) AddEffectFiles(path, inputs);
    if (!catalogue_.empty()) inputs.Add(catalogue_);
    KILN_RETURN_IF_ERROR(
        Require(!sheets_ || (effects_.empty() && catalogue_.empty() && palette_.empty() && !coverage_),
                "--effects, --catalogue, --palette and --coverage are for 3D effects, not --sheets"));
    if (sheets_) AddSheetFolder(*sheets_, SheetParts::kAll, inputs);
    return recording_.Check();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    for (const std::string& selector : SplitAtCommas(selectors_)) job->add_selectors(selector);
    for (const std::string& path : effects_) job->add_effects(inputs.TreePathOf(path));
    if (!catalogue_.empty()) job->set_catalogue(inputs.TreePathOf(catalogue_));
    recording_.Fill("gallery.mp4", *job->mutable_recording());
    job->set_all_pages(all_pages_);
    job->set_palette(palette_);
    job->set_seed(seed_.value_or(0));
    if (sheets_) job->set_sheets(inputs.TreePathOf(*sheets_));
    if (hold_frame_) job->set_hold_frame(*hold_frame_);
    return job;
  }

  std::optional<std::string> Answer(const google::protobuf::Message& spec, const InputTree& inputs,
                                    Problems& problems) const override {
    if (!list_ && !coverage_) return std::nullopt;
    const auto& job = static_cast<const Job&>(spec);
    if (sheets_) return ListSheets(job, inputs, problems);
    const EffectLibrary library(inputs, {{job.effects().begin(), job.effects().end()}, job.catalogue()},
                                problems);
    if (problems.has_errors()) return "";
    if (coverage_) return DescribeCoverage(library, problems);
    std::string lines;
    for (const std::string& key : Select(library, SplitAtCommas(selectors_), all_pages_, problems).keys)
      lines += Printable(key) + '\n';
    return problems.has_errors() ? "" : lines;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& spec) const override {
    if (all_pages_) return {{"index.html"}};
    const ExpectedOutput first = OutputOf(static_cast<const Job&>(spec).recording());
    if (first.kind != ExpectedOutput::kFile) return {first};
    return {first, {std::string(first.path).insert(first.path.rfind('.'), "_%d"), ExpectedOutput::kSequence}};
  }

  std::string Title() const override {
    if (sheets_ && selectors_.empty()) return *sheets_;
    return selectors_.empty() ? all_pages_ ? "all" : "prototypes" : JoinNames(selectors_, 2);
  }

 private:
  std::vector<std::string> selectors_, effects_;
  std::string catalogue_, palette_;
  std::optional<int64_t> seed_;
  std::optional<std::string> sheets_;
  std::optional<int> hold_frame_;
  bool list_ = false;
  bool coverage_ = false;
  bool all_pages_ = false;
  RecordingFlags recording_;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  std::vector<std::string> paths(job.effects().begin(), job.effects().end());
  paths.insert(paths.end(), {job.catalogue(), job.sheets()});
  KILN_RETURN_IF_ERROR(Require(job.has_sheets() || !job.has_hold_frame(), "--hold-frame is for --sheets"));
  KILN_RETURN_IF_ERROR(RequireRange("--hold-frame", job.hold_frame(), 0, limits::kSheetFrames - 1));
  KILN_RETURN_IF_ERROR(RequireTreePaths(paths));
  KILN_RETURN_IF_ERROR(Require(job.selectors_size() <= 1000, "a gallery takes up to 1000 selectors"));
  KILN_ASSIGN_OR_RETURN(const RecordingSettings settings, SettingsOf(job.recording()));
  KILN_RETURN_IF_ERROR(
      Require(!job.all_pages() || settings.form == Form::kMp4 || settings.form == Form::kWebm,
              "all pages are recorded as .mp4 or .webm"));
  return Require(std::min(settings.width, settings.height) >= 8, "a gallery's --size is at least 8x8");
}

}  // namespace

JobKind Kind() {
  return {.name = "gallery",
          .summary = "Record effects nine to a screen, for review",
          .example = "kiln gallery weapon:hammer --zoom 3 --time 22 --record hammers.mp4",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<GalleryCommand>(); },
          .takes_paths = false,
          .default_folder = "."};
}

}  // namespace kiln::gallery
