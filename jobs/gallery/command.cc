// `kiln gallery`: its spec, the files that it needs, and the questions that need no job.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "formats/effects/library.h"
#include "jobs/gallery/selection.h"
#include "jobs/gallery/sheet_pages.h"
#include "jobs/kit/effect_inputs.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/kit/sheet_files.h"
#include "kiln/v1/gallery.pb.h"

namespace kiln::gallery {
namespace {

std::string ListSheets(const v1::GalleryJob& job, const InputTree& inputs, Problems& problems) {
  std::string lines;
  for (const SheetPage& page : SelectSheets(job, inputs, problems).pages) {
    for (const std::string& name : page.names) lines += Printable(name) + '\n';
  }
  return problems.has_errors() ? "" : lines;
}

class Command : public TypedCommand<v1::GalleryCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    KILN_RETURN_IF_ERROR(Require(job.has_sheets() || !job.has_hold_frame(), "--hold-frame is for --sheets"));
    KILN_ASSIGN_OR_RETURN(const RecordingSettings settings, SettingsOf(job.recording()));
    KILN_RETURN_IF_ERROR(
        Require(!job.all_pages() || settings.form == Form::kMp4 || settings.form == Form::kWebm,
                "all pages are recorded as .mp4 or .webm"));
    return Require(std::min(settings.width, settings.height) >= 8, "a gallery's --size is at least 8x8");
  }

  absl::Status ListInputs(InputList& inputs) override {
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
    for (const std::string& path : job().effects()) AddEffectFiles(path, inputs);
    if (!job().catalogue().empty()) inputs.Add(job().catalogue());
    if (job().has_sheets()) AddSheetFolder(job().sheets(), SheetParts::kAll, inputs);
    return CheckRecordPath(job().recording().name());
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

  void Complete(const InputList& /*inputs*/, Job& spec) const override {
    if (spec.recording().name().empty()) spec.mutable_recording()->set_name("gallery.mp4");
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    if (spec.all_pages()) return {{"index.html"}};
    const ExpectedOutput first = OutputOf(spec.recording());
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
