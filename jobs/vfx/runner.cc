// Finds an effect, loads its characters, and records them or bakes a sheet.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_values.h"
#include "formats/effects/characters.h"
#include "formats/effects/library.h"
#include "jobs/kit/options.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/kit/sheet_index_task.h"
#include "jobs/vfx/steps.h"
#include "kiln/v1/vfx.pb.h"
#include "render/effects/vignette.h"
#include "render/toon/toon_movie.h"

namespace kiln::vfx {
namespace {

using Job = v1::VfxJob;

template <typename Enum>
void Choose(const std::string& name, std::span<const char* const> names, Enum& choice) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) choice = static_cast<Enum>(found - names.begin());
}

Staging StagingOf(const Job& job, Staging staging) {
  if (job.has_targets()) staging.targets = job.targets();
  if (job.targets() > 1 && staging.layout == Layout::kSelf) staging.layout = Layout::kCluster;
  if (job.has_reach_tiles()) staging.reach = static_cast<float>(job.reach_tiles());
  Choose(job.layout(), kLayoutNames, staging.layout);
  Choose(job.movement(), kMovementNames, staging.movement);
  if (!job.clip().empty()) staging.clip = job.clip();
  return staging;
}

ModelChoice ChoiceOf(const Job::Model& model, const std::string& default_name) {
  return {model.name().empty() ? default_name : model.name(), model.path()};
}

void LoadCharacters(const Job& job, const std::string& weapon, const InputTree& inputs, Problems& problems,
                    Performance& show) {
  const Staging& staging = show.staging;
  const std::vector<std::string> hide(job.hide().begin(), job.hide().end());
  std::set<std::string> unmatched(hide.begin(), hide.end());
  CharacterRequest caster{
      .who = {job.caster().name(), job.caster().path()},
      .weapon = ChoiceOf(job.weapon(), weapon),
      .replaces_held_item = job.weapon().source_case() != Job::Model::SOURCE_NOT_SET,
      .hide = hide,
      .unmatched = &unmatched,
      .actions = {staging.clip},
      .impact = job.has_impact_seconds() ? std::optional(job.impact_seconds()) : std::nullopt};
  CharacterRequest target{.who = ChoiceOf(job.target(), staging.allies ? "fighter" : "creature"),
                          .hide = hide,
                          .unmatched = &unmatched};
  if (!staging.allies) target.actions.emplace_back("flinch");
  if (staging.movement != Movement::kStill) caster.actions.emplace_back("run");
  if (staging.movement == Movement::kSwap) target.actions.emplace_back("run");
  PictureCache pictures;
  show.caster = LoadCharacter(caster, inputs, pictures, problems);
  show.target = LoadCharacter(target, inputs, pictures, problems);
  if (problems.has_errors()) return;
  for (const std::string& pattern : unmatched) {
    problems.Warning(
        "unknown-node", {},
        fmt::format("--hide: \"{}\" matches no node of either character", Printable(pattern, 100)));
  }
}

// Loads the effect and its characters, and sets `name` to the effect's title. Returns nothing after an error.
std::optional<Performance> LoadPerformance(const Job& job, const InputTree& inputs, Problems& problems,
                                           std::string& name) {
  const EffectLibrary library(inputs, {{job.effects().begin(), job.effects().end()}}, problems);
  // A file that does not parse would only be reported again, as a missing key.
  std::optional<Effect> effect = problems.has_errors() ? std::nullopt : library.FindEffect(job.key(), {});
  if (!effect) return std::nullopt;
  const CatalogueEntry entry = library.EntryOf(job.key(), *effect);
  name = entry.name;
  Performance show{
      .effect = *std::move(effect),
      .spawn = {.delay = job.delay_seconds(),
                .scale = static_cast<float>(job.scale()),
                .palette = job.palette().empty() ? std::nullopt : library.FindPalette(job.palette(), {}),
                .seed = SeedOf(job.seed())},
      .staging = StagingOf(job, entry.staging),
      .shows_characters = !job.no_characters()};
  LoadCharacters(job, entry.weapon, inputs, problems, show);
  return problems.has_errors() ? std::nullopt : std::optional(std::move(show));
}

// Plans a task that bakes the sheet, and one that indexes it. The first gets no Recording, which might be
// split into parts, and none of the folder's other sheets.
absl::Status PlanSheet(Job job, const InputTree& inputs, Problems& problems, v1::Plan& plan) {
  const v1::Recording asked = job.recording();
  if (asked.has_seconds() || asked.has_width() || asked.has_zoom() || asked.at_seconds() != 0)
    problems.Warning(
        "ignored-option", {},
        "a sheet has the effect's own size and length, whatever --seconds, --size, --zoom and --at say");
  const auto folder =
      job.sheet().has_packed_folder() ? std::optional(job.sheet().packed_folder()) : std::nullopt;
  std::set<std::string> packed = {JoinPath(folder.value_or(""), kSheetIndex)};
  for (const std::string& name : folder ? SheetsIn(inputs, *folder) : std::vector<std::string>())
    packed.insert({OptionsPathOf(*folder, name), PicturePathOf(*folder, name)});
  v1::VfxTask spec;
  if (asked.has_fps()) spec.set_sheet_fps(asked.fps());
  if (asked.has_hour()) spec.set_sheet_hour(asked.hour());
  job.clear_recording();
  job.mutable_sheet()->Clear();
  *spec.mutable_job() = job;
  v1::PlannedTask& task = AddTask(job.key(), spec, plan);
  for (const std::string& file : inputs.FilesBelow("")) {
    if (!packed.contains(file)) task.add_inputs(file);
  }
  PlanSheetIndex(v1::VfxTask(), inputs, folder, {job.key()}, problems, plan);
  return absl::OkStatus();
}

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  if (job.has_sheet()) return PlanSheet(job, inputs, context.problems(), plan);
  v1::VfxTask spec;
  *spec.mutable_job() = job;
  AssignInputs(inputs.FilesBelow(""), inputs, AddTask(job.recording().name(), spec, plan));
  return absl::OkStatus();
}

absl::Status RunTask(const v1::VfxTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  if (!task.has_job()) return WriteSheetIndex(inputs, context, outputs);
  const Job job = WithDefaults(task.job());
  const auto settings =
      job.has_sheet() ? RecordingSettings() : ReadRecording(job.recording(), context.problems());
  std::string name;
  std::optional<Performance> show = LoadPerformance(job, inputs, context.problems(), name);
  if (!settings || !show) return absl::OkStatus();
  context.Count("layers", static_cast<double>(show->effect.layers.size()));
  context.Count("lights", static_cast<double>(show->effect.lights.size()));

  const StageOptions setting{
      .hour = task.has_sheet_hour() ? task.sheet_hour() : settings->hour.value_or(StageOptions().hour),
      .projection = Projection::Oblique(job.tile_texels()),
      .background = ParseHexColor(job.background())};
  const Vignette vignette(*std::move(show), static_cast<float>(1 / setting.projection.px_per_unit));
  if (job.has_sheet()) {
    const auto fps = task.has_sheet_fps() ? std::optional(task.sheet_fps()) : std::nullopt;
    return WriteEffectSheet(job.key(), vignette, fps, setting, context, outputs);
  }
  context.Count("impact_seconds", Rounded(vignette.impact(), 4));
  if (std::isfinite(vignette.period())) context.Count("period_seconds", vignette.period());
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const std::unique_ptr<Movie> movie =
      NewToonMovie(*device, {{&vignette, name}}, {1, 1}, ScreenOf(*settings), setting);
  return RecordMovie(*movie, *settings, /*done_before=*/0, context, outputs);
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  return RunnerOf(PlanJob, RunTask, {.draws = true, .validators = Validators()});
}

}  // namespace kiln::vfx
