// Finds an effect, loads its characters, and records them or bakes a sheet.
#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "formats/document/json_values.h"
#include "jobs/kit/effect_sheets.h"
#include "jobs/kit/options.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/kit/sheet_index_task.h"
#include "jobs/vfx/steps.h"
#include "kiln/v1/vfx.pb.h"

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

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& context, v1::Plan& plan) {
  Problems& problems = context.problems();
  const EffectLibrary library(inputs, {{job.effects().begin(), job.effects().end()}}, problems);
  // A file that does not parse would only be reported again, as a missing key.
  const std::optional<Effect> effect =
      problems.has_errors() ? std::nullopt : library.FindEffect(job.key(), {});
  if (!effect) return absl::OkStatus();
  const EffectNeeds needs = NeedsOfEffects(library, {&job.key(), 1}, job.palette(), CastingOf(job),
                                           job.options(), inputs, problems);
  if (!problems.has_errors()) CheckRequest({&*effect, 1}, CastingOf(job), job.options(), inputs, problems);
  if (problems.has_errors()) return absl::OkStatus();
  v1::VfxTask spec;
  *spec.mutable_job() = job;
  spec.mutable_job()->clear_effects();
  *spec.mutable_excerpts() = needs.excerpts;
  if (!job.has_sheet()) {
    AssignInputs(needs.files, inputs, AddTask(job.recording().name(), spec, plan));
    return absl::OkStatus();
  }
  // A task with a Recording might be split into parts.
  spec.mutable_job()->clear_recording();
  spec.mutable_job()->clear_sheet();
  EffectSheetPlanner planner(job.options(), job.recording(), problems);
  *spec.mutable_sheets() = planner.Order(job.key(), *effect);
  planner.AddOrder(spec.sheets(), spec, needs, inputs, plan);
  planner.AddIndex(
      v1::VfxTask(),
      job.sheet().has_packed_folder() ? std::optional(job.sheet().packed_folder()) : std::nullopt, inputs,
      plan);
  return absl::OkStatus();
}

absl::Status Record(const Job& job, PerformanceLoader::Loaded loaded, StageOptions stage, Context& context,
                    OutputTree& outputs) {
  std::optional<RecordingSettings> settings = ReadRecording(job.recording(), context.problems());
  if (!settings) return absl::OkStatus();
  stage.hour = settings->hour.value_or(stage.hour);
  stage.background = ParseHexColor(job.background());
  loaded.show.spawn.part = PartsAskedFor(loaded.show.effect, job.options()).front();
  loaded.show.shows_characters = !job.no_characters();
  const Vignette vignette(std::move(loaded.show), stage.projection);
  if (std::isfinite(vignette.period())) {
    context.Count("period_seconds", vignette.period());
    constexpr double kMostSeconds = 20;
    if (job.plays_once() && !settings->is_part())
      settings->frames =
          static_cast<int>(std::ceil(std::min<double>(vignette.period(), kMostSeconds) * settings->fps));
  }
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const std::unique_ptr<Movie> movie =
      NewToonMovie(*device, {{&vignette, loaded.entry.name}}, {1, 1}, ScreenOf(*settings), stage);
  return RecordMovie(*movie, *settings, /*done_before=*/0, context, outputs);
}

absl::Status RunTask(const v1::VfxTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  if (!task.has_job()) return WriteSheetIndex(inputs, context, outputs);
  const Job job = WithDefaults(task.job());
  Casting casting = CastingOf(task.job());
  casting.is_for_sheets = task.has_sheets();
  PerformanceLoader loader(task.excerpts(), std::move(casting), inputs, context.problems());
  PerformanceLoader::Loaded loaded = loader.Find(job.key(), job.palette(), job.seed());
  Performance& show = loaded.show;
  show.spawn.delay = job.delay_seconds();
  show.spawn.scale = static_cast<float>(job.scale());
  show.staging = StagingOf(job, show.staging);
  const StageOptions stage = StageOptionsOf(job.options(), job.tile_texels(), inputs, context.problems());
  if (!loader.Complete(loaded)) return absl::OkStatus();
  context.Count("impact_seconds", Rounded(show.caster->ImpactOf(show.staging.clip), 4));
  context.Count("layers", static_cast<double>(show.effect.layers.size()));
  context.Count("lights", static_cast<double>(show.effect.lights.size()));
  if (!task.has_sheets()) return Record(job, std::move(loaded), stage, context, outputs);
  return WriteEffectSheets(task.sheets(), show, job.has_targets(), job.options(), stage, context, outputs);
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  return RunnerOf(PlanJob, RunTask, {.draws = true, .validators = Validators()});
}

}  // namespace kiln::vfx
