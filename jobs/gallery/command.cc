// `kiln gallery`: its spec, the files that it needs, and the questions that need no job.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/effects/library.h"
#include "jobs/gallery/pages.h"
#include "jobs/gallery/selection.h"
#include "jobs/gallery/sheet_pages.h"
#include "jobs/kit/effect_inputs.h"
#include "jobs/kit/effect_options.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/kit/sheet_files.h"
#include "kiln/v1/gallery.pb.h"

namespace kiln::gallery {
namespace {

constexpr const char* kDefaultName = "gallery.mp4";

std::string ListSheets(const v1::GalleryJob& job, const InputTree& inputs, Problems& problems) {
  std::string lines;
  for (const SheetPage& page : SelectSheets(job, inputs, problems).pages) {
    for (const std::string& name : page.names) lines += Printable(name) + '\n';
  }
  return problems.has_errors() ? "" : lines;
}

// A job records, writes contact sheets or bakes, and takes either 3D effects or sheets.
absl::Status CheckOutputRules(const v1::GalleryJob& job) {
  const bool has_stills = !job.contact_sheet().empty();
  KILN_RETURN_IF_ERROR(Require(has_stills || !job.has_stills(), "--stills is for --contact-sheet"));
  KILN_RETURN_IF_ERROR(
      Require(!has_stills || HasEnding(job.contact_sheet(), ".png"), "--contact-sheet is a .png"));
  KILN_RETURN_IF_ERROR(
      Require(int{has_stills} + int{job.has_sheet()} + int{job.all_pages()} <= 1,
              "give one of --all-pages, --contact-sheet and --sheet; the selector all takes every effect"));
  const v1::EffectOptions& options = job.options();
  return Require(!job.has_sheets() || (!has_stills && !job.has_sheet() && options.parts().empty() &&
                                       options.style() == v1::EffectOptions::STYLE_SMOOTH),
                 "--contact-sheet, --sheet, --part and --style are for 3D effects, not --sheets");
}

class Command : public TypedCommand<v1::GalleryCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    KILN_RETURN_IF_ERROR(Require(job.has_sheets() || !job.has_hold_frame(), "--hold-frame is for --sheets"));
    KILN_RETURN_IF_ERROR(CheckEffectOptions(job.options(), job.has_sheet()));
    KILN_RETURN_IF_ERROR(CheckOutputRules(job));
    if (job.has_sheet()) return absl::OkStatus();
    KILN_ASSIGN_OR_RETURN(const RecordingSettings settings, SettingsOf(RecordingOf(job)));
    KILN_RETURN_IF_ERROR(
        Require(!job.all_pages() || settings.form == Form::kMp4 || settings.form == Form::kWebm,
                "all pages are recorded as .mp4 or .webm"));
    return Require(std::min(settings.width, settings.height) >= 8, "a gallery's --size is at least 8x8");
  }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(CheckFlags());
    for (const std::string& path : job().effects()) AddEffectFiles(path, inputs);
    if (!job().catalogue().empty()) inputs.Add(job().catalogue());
    if (job().has_sheets()) AddSheetFolder(job().sheets(), SheetParts::kAll, inputs);
    if (!typed().list() && !typed().coverage()) AddArtAndCharacters(inputs);
    if (typed().sheet().empty()) return CheckRecordPath(RecordingOf(job()).name());
    AddSheetFolder(typed().sheet(), SheetParts::kOptions, inputs);
    job().mutable_sheet()->set_packed_folder(typed().sheet());
    return absl::OkStatus();
  }

  std::optional<std::string> Answer(const Message& spec, const InputTree& inputs,
                                    Problems& problems) const override {
    if (!typed().list() && !typed().coverage()) return std::nullopt;
    const auto& job = static_cast<const Job&>(spec);
    if (job.has_sheets()) return ListSheets(job, inputs, problems);
    const EffectLibrary library(inputs, {{job.effects().begin(), job.effects().end()}, job.catalogue()},
                                problems);
    if (problems.has_errors()) return "";
    if (typed().coverage()) return DescribeCoverage(library, problems);
    std::string lines;
    for (const std::string& key : Select(library, Selectors(), job.all_pages(), problems).keys)
      lines += Printable(key) + '\n';
    return problems.has_errors() ? "" : lines;
  }

  std::string Title() const override {
    if (!job().selectors().empty()) return JoinNames(Selectors(), 2);
    if (job().has_sheets()) return job().sheets();
    return job().all_pages() ? "all" : "prototypes";
  }

 private:
  std::vector<std::string> Selectors() const { return {job().selectors().begin(), job().selectors().end()}; }

  absl::Status CheckFlags() const {
    const bool coverage = typed().coverage();
    KILN_RETURN_IF_ERROR(Require(!typed().list() || !coverage, "give --list or --coverage, not both"));
    KILN_RETURN_IF_ERROR(Require(!coverage || job().selectors().empty(),
                                 "--coverage is of the whole catalogue, and takes no selector"));
    KILN_RETURN_IF_ERROR(Require(!job().all_pages() || job().recording().name().empty(),
                                 "--all-pages names its own videos; give -o DIR, not --record"));
    const bool is_of_effects =
        !job().effects().empty() || !job().catalogue().empty() || !job().palette().empty() || coverage;
    KILN_RETURN_IF_ERROR(
        Require(!job().has_sheets() || !is_of_effects,
                "--effects, --catalogue, --palette and --coverage are for 3D effects, not --sheets"));
    return Require(
        job().recording().name().empty() || (typed().sheet().empty() && job().contact_sheet().empty()),
        "--sheet and --contact-sheet take the place of --record; give one");
  }

  void AddArtAndCharacters(InputList& inputs) const {
    const auto choose = [&](const EffectLibrary& library) {
      Problems left_for_the_job;
      return Select(library, Selectors(), job().all_pages(), left_for_the_job).keys;
    };
    AddEffectArt({{job().effects().begin(), job().effects().end()}, job().catalogue()}, choose, inputs);
    if (!job().options().palette_file().empty()) inputs.Add(job().options().palette_file());
    for (const Job::Model& model : {job().caster(), job().target(), job().weapon()}) {
      if (model.has_path()) AddCharacter(model.path(), inputs);
    }
  }

  absl::Status Interpret(const NameFilter& /*is_folder*/) override {
    KILN_RETURN_IF_ERROR(CheckFlags());
    if (!typed().sheet().empty()) job().mutable_sheet();
    return Require(!typed().list() && !typed().coverage(), "--list and --coverage make no job");
  }

  void Restate(v1::GalleryCommand& command) const override {
    if (job().has_sheet()) command.set_sheet("sheets");
    command.mutable_job()->clear_sheet();
    // A name that Kiln gave would not follow a change of output.
    if (job().recording().name() == kDefaultName) command.mutable_job()->mutable_recording()->clear_name();
  }

  void FillIn(Job& spec) const override {
    if (spec.recording().name().empty()) spec.mutable_recording()->set_name(kDefaultName);
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    if (spec.all_pages()) return {{"index.html"}};
    if (spec.has_sheet()) return {};
    const ExpectedOutput first = OutputOf(RecordingOf(spec));
    if (first.kind != ExpectedOutput::kFile) return {first};
    return {first, {std::string(first.path).insert(first.path.rfind('.'), "_%d"), ExpectedOutput::kSequence}};
  }
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("gallery", "Record effects nine to a screen, for review",
                         "kiln gallery weapon:hammer --zoom 3 --time 22 --record hammers.mp4");
}

}  // namespace kiln::gallery
