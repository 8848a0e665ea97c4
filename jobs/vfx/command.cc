// `kiln vfx`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/document/json_values.h"
#include "formats/sheet/folder.h"
#include "jobs/kit/effect_inputs.h"
#include "jobs/kit/effect_options.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/kit/sheet_files.h"
#include "kiln/v1/vfx.pb.h"

namespace kiln::vfx {
namespace {

class Command : public TypedCommand<v1::VfxCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    KILN_RETURN_IF_ERROR(Require(job.background().empty() || ParseHexColor(job.background()),
                                 "--background must be like '#808080'"));
    KILN_RETURN_IF_ERROR(
        Require(!job.has_sheet() || WhyNotSheetName(job.key()).empty(), WhyNotSheetName(job.key())));
    KILN_RETURN_IF_ERROR(CheckEffectOptions(job.options(), job.has_sheet()));
    // A client that asks for a sheet need not name a recording.
    v1::Recording recording = job.recording();
    if (job.has_sheet()) recording.set_name("sheet.png");
    return SettingsOf(recording).status();
  }

  static void MakeDraft(Job& job) {
    v1::Recording draft;
    draft.set_name("draft.mp4");
    draft.set_seconds(3);
    // The frame has room for the characters at any size of tile.
    const int tile = std::min(WithDefaults(job).tile_texels(), 64);
    draft.set_width(10 * tile);
    draft.set_height(6 * tile);
    draft.set_no_hud(true);
    if (job.recording().has_hour()) draft.set_hour(job.recording().hour());
    *job.mutable_recording() = draft;
    job.set_plays_once(true);
    if (!job.has_sheet()) return;
    job.clear_sheet();
    job.mutable_options()->clear_parts();
    job.mutable_options()->clear_facings();
    job.mutable_options()->clear_heights();
  }

  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& path : job().effects()) AddEffectFiles(path, inputs);
    AddEffectArt(
        {{job().effects().begin(), job().effects().end()}},
        [&](const EffectLibrary& /*library*/) { return std::vector{job().key()}; }, inputs);
    if (!job().options().palette_file().empty()) inputs.Add(job().options().palette_file());
    for (const Job::Model& model : {job().caster(), job().target(), job().weapon()}) {
      if (model.has_path()) AddCharacter(model.path(), inputs);
    }
    if (typed().sheet().empty()) return CheckRecordPath(job().recording().name());
    AddSheetFolder(typed().sheet(), SheetParts::kOptions, inputs);
    job().mutable_sheet()->set_packed_folder(typed().sheet());
    return CheckSheetFlags();
  }

  std::string Title() const override { return job().key(); }

 private:
  std::string DefaultName() const {
    return std::string(FileNameOf(WithForwardSlashes(job().key()))) + ".mp4";
  }

  absl::Status CheckSheetFlags() const {
    return Require(job().recording().name().empty() && job().background().empty(),
                   "--sheet takes no --record or --background");
  }

  absl::Status Interpret(const NameFilter& /*is_folder*/) override {
    if (typed().sheet().empty()) return absl::OkStatus();
    job().mutable_sheet();
    return CheckSheetFlags();
  }

  void Restate(v1::VfxCommand& command) const override {
    if (job().has_sheet()) command.set_sheet("sheets");
    command.mutable_job()->clear_sheet();
    // A name that Kiln gave would not follow a change of effect.
    if (job().recording().name() == DefaultName()) command.mutable_job()->mutable_recording()->clear_name();
  }

  void FillIn(Job& spec) const override {
    if (spec.recording().name().empty()) spec.mutable_recording()->set_name(DefaultName());
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    if (spec.has_sheet()) return {};
    return {OutputOf(spec.recording())};
  }
};

void AddCompanions(const std::string& file, InputList& inputs) {
  const ParsedCandidate candidate(file, inputs.ContentOf(file).value_or(""));
  if (IsCharacterTable(candidate)) AddModelOfTable(file, inputs);
  if (HoldsEffects(candidate)) AddEffectArt({{file}}, &EffectLibrary::UsersKeys, inputs);
}

}  // namespace

JobKind Kind() {
  return KindOf<Command>("vfx", "Play a 3D effect on characters, and record it",
                         "kiln vfx react_electrocute --targets 4 --time 22 --record chain.mp4",
                         AddCompanions);
}

}  // namespace kiln::vfx
