// `kiln vfx`: its flags, its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/document/json_values.h"
#include "formats/effects/catalogue.h"
#include "formats/effects/character_table.h"
#include "formats/effects/library.h"
#include "formats/limits.h"
#include "formats/sheet/folder.h"
#include "jobs/kit/effect_inputs.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/kit/recording/flags.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/kit/sheet_files.h"
#include "jobs/kit/spec_checks.h"
#include "kiln/v1/vfx.pb.h"

namespace kiln::vfx {
namespace {

using Job = v1::VfxJob;
using Names = std::span<const char* const>;

// Kiln's own have no extension, and a model always has.
bool IsFile(const std::string& choice) { return choice.find_first_of("./\\") != std::string::npos; }

void AddTablesModel(const std::string& file, InputList& inputs) {
  Problems left_for_the_job;
  const auto table = ReadCharacterTable(inputs.ContentOf(file).value_or(""), file, left_for_the_job);
  const std::optional<Path> model = table ? inputs.AddReference(file, table->model) : std::nullopt;
  if (model) AddModelNeeds(*model, inputs);
}

void AddModel(const std::string& choice, InputList& inputs) {
  if (!IsFile(choice)) return;
  inputs.Add(choice);
  HasEnding(choice, ".json") ? AddTablesModel(choice, inputs) : AddModelNeeds(choice, inputs);
}

void FillModel(const std::string& choice, const InputList& inputs, Job::Model& model) {
  if (!choice.empty())
    IsFile(choice) ? model.set_path(inputs.TreePathOf(choice)) : model.set_name(AsciiLower(choice));
}

class VfxCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    std::vector<Flag> flags = {
        {"KEY", "", "The effect, such as cleave", &key_},
        {"--effects", "PATH", "An effects file, or a folder of them, to lay over Kiln's. May be repeated",
         &effects_},
        {"--targets", "N", "How many (default: the effect's own)", &targets_},
        {"--delay", "S", "Start the effect this long after the clip's impact", &delay_},
        {"--scale", "F", "Grow the effect", &scale_},
        {"--palette", "NAME", "In place of the effect's", &palette_},
        {"--seed", "N", "Fixes all that is random (default 0)", &seed_},
        {"--reach", "TILES", "From the caster to the first target", &reach_},
        {"--layout", "NAME", "Of the targets: cluster, line, arc, around or self", &layout_},
        {"--movement", "NAME", "The caster's: none, dash, leap, blink or swap", &movement_},
        {"--caster", "MODEL", "A model, a character table, fighter or creature (default fighter)", &caster_},
        {"--target", "MODEL", "The same for the targets (default creature)", &target_},
        {"--weapon", "MODEL", "For the caster's right hand: a model, none, or one of Kiln's, such as axe",
         &weapon_},
        {"--clip", "NAME", "The caster's: swing, thrust, slam, shoot, cast, run, idle, or its model's own",
         &clip_},
        {"--impact", "S", "When that clip lands (default: from its table, or guessed)", &impact_},
        {"--hide", "NODE", "Leave this out of the characters. Takes * and ?, and may be repeated", &hide_},
        {"--no-characters", "", "Draw the effect alone", &no_characters_},
        {"--background", "#RRGGBB", "A flat colour in place of the ground", &background_},
        {"--tile", "PX", "A tile's width in texels (default 32)", &tile_},
        {"--sheet", "DIR", "Bake it to a flipbook sheet there, in place of a recording", &sheet_},
    };
    recording_.AddTo(flags, "What to write (default: KEY.mp4)");
    return flags;
  }

  std::vector<Detour> Detours() const override {
    if (!sheet_) return recording_.DetourFrom("");
    return {{"", WithForwardSlashes(*sheet_)}};
  }

  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& text :
         {key_, palette_, layout_, movement_, clip_, background_, JoinNames(hide_, SIZE_MAX)}) {
      KILN_RETURN_IF_ERROR(Require(IsUtf8(text), Printable(text) + " is not UTF-8"));
    }
    for (const std::string& path : effects_) AddEffectFiles(path, inputs);
    for (const std::string& choice : {caster_, target_, weapon_}) AddModel(choice, inputs);
    KILN_RETURN_IF_ERROR(
        Require(!sheet_ || (!sheet_->empty() && !recording_.has_file() && background_.empty()),
                "--sheet needs a folder, and takes no --record or --background"));
    if (sheet_) AddSheetFolder(*sheet_, SheetParts::kOptions, inputs);
    return recording_.Check();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    job->set_key(key_);
    for (const std::string& path : effects_) job->add_effects(inputs.TreePathOf(path));
    recording_.Fill(std::string(FileNameOf(WithForwardSlashes(key_))) + ".mp4", *job->mutable_recording());
    job->set_delay_seconds(delay_.value_or(0));
    if (scale_) job->set_scale(*scale_);
    job->set_palette(palette_);
    job->set_seed(seed_.value_or(0));
    if (targets_) job->set_targets(*targets_);
    if (reach_) job->set_reach_tiles(*reach_);
    job->set_layout(AsciiLower(layout_));
    job->set_movement(AsciiLower(movement_));
    job->set_clip(clip_);
    if (impact_) job->set_impact_seconds(*impact_);
    FillModel(caster_, inputs, *job->mutable_caster());
    FillModel(target_, inputs, *job->mutable_target());
    FillModel(weapon_, inputs, *job->mutable_weapon());
    job->mutable_hide()->Assign(hide_.begin(), hide_.end());
    job->set_no_characters(no_characters_);
    if (tile_) job->set_tile_texels(*tile_);
    job->set_background(background_);
    if (sheet_) job->mutable_sheet()->set_packed_folder(inputs.TreePathOf(*sheet_));
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& spec) const override {
    if (sheet_) return {};
    return {OutputOf(static_cast<const Job&>(spec).recording())};
  }

  std::string Title() const override { return key_; }

 private:
  std::string key_, palette_, layout_, movement_, clip_, caster_, target_, weapon_, background_;
  std::vector<std::string> effects_, hide_;
  std::optional<double> delay_, scale_, reach_, impact_;
  std::optional<int> targets_, tile_;
  std::optional<int64_t> seed_;
  std::optional<std::string> sheet_;
  bool no_characters_ = false;
  RecordingFlags recording_;
};

absl::Status CheckName(const char* flag, const std::string& name, Names names, const char* otherwise = "") {
  return Require(
      name.empty() || std::find(names.begin(), names.end(), name) != names.end(),
      fmt::format("{} must be {}one of {}, not \"{}\"", flag, otherwise,
                  JoinNames(std::vector<std::string>(names.begin(), names.end())), Printable(name, 100)));
}

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  KILN_RETURN_IF_ERROR(Require(!job.key().empty(), "a vfx job needs an effect's key"));
  std::vector<std::string> paths = {job.caster().path(), job.target().path(), job.weapon().path(),
                                    job.sheet().packed_folder()};
  paths.insert(paths.end(), job.effects().begin(), job.effects().end());
  KILN_RETURN_IF_ERROR(RequireTreePaths(paths));
  for (const absl::Status& status :
       {RequireRange("--targets", job.targets(), 0, limits::kEffectTargets),
        RequireRange("--delay", job.delay_seconds(), 0, limits::kEffectSeconds),
        RequireRange("--impact", job.impact_seconds(), 0, limits::kEffectSeconds),
        RequireRange("--scale", job.has_scale() ? job.scale() : 1, 0.01, 50),
        RequireRange("--reach", job.has_reach_tiles() ? job.reach_tiles() : 1, limits::kLeastReach,
                     limits::kEffectReach),
        RequireRange("--tile", job.has_tile_texels() ? job.tile_texels() : 32, 4, limits::kTilePx),
        CheckName("--layout", job.layout(), kLayoutNames),
        CheckName("--movement", job.movement(), kMovementNames),
        CheckName("--caster", job.caster().name(), kOwnCharacters, "a file or "),
        CheckName("--target", job.target().name(), kOwnCharacters, "a file or "),
        CheckName("--weapon", job.weapon().name(), kWeaponNames, "a file or "),
        Require(job.background().empty() || ParseHexColor(job.background()),
                "--background must be like '#808080'"),
        Require(!job.has_sheet() || WhyNotSheetName(job.key()).empty(), WhyNotSheetName(job.key())),
        Require(job.hide_size() <= 1000, "--hide may be given 1000 times")}) {
    KILN_RETURN_IF_ERROR(status);
  }
  // A client that asks for a sheet need not name a recording.
  v1::Recording recording = job.recording();
  if (job.has_sheet()) recording.set_name("sheet.png");
  return SettingsOf(recording).status();
}

void AddCompanions(const std::string& file, InputList& inputs) {
  if (IsCharacterTable(ParsedCandidate(file, inputs.ContentOf(file).value_or(""))))
    AddTablesModel(file, inputs);
}

}  // namespace

JobKind Kind() {
  return {.name = "vfx",
          .summary = "Play a 3D effect on characters, and record it",
          .example = "kiln vfx react_electrocute --targets 4 --time 22 --record chain.mp4",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<VfxCommand>(); },
          .takes_paths = false,
          .default_folder = ".",
          .add_companions = AddCompanions};
}

}  // namespace kiln::vfx
