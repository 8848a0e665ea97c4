// Finds an effect, casts its characters and films them.
#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "jobs/job.h"
#include "jobs/media/effects/characters.h"
#include "jobs/media/effects/library.h"
#include "jobs/media/json_values.h"
#include "jobs/media/recording/recorder.h"
#include "jobs/vfx/validators.h"
#include "kiln/v1/vfx.pb.h"
#include "render/effects/effect_movie.h"

namespace kiln::vfx {
namespace {

using Job = v1::VfxJob;

template <typename Enum>
void Choose(const std::string& name, std::span<const char* const> names, Enum& choice) {
  const auto found = std::find(names.begin(), names.end(), name);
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

ModelChoice ChoiceOf(const Job::Model& model, const std::string& usual) {
  return {model.name().empty() ? usual : model.name(), model.path()};
}

void Cast(const Job& job, const std::string& weapon, const InputTree& inputs, Problems& problems,
          Performance& show) {
  const Staging& staging = show.staging;
  const std::vector<std::string> hide(job.hide().begin(), job.hide().end());
  CharacterOrder caster{
      .who = ChoiceOf(job.caster(), "fighter"),
      .weapon = ChoiceOf(job.weapon(), weapon),
      .insists = job.weapon().source_case() != Job::Model::SOURCE_NOT_SET,
      .hide = hide,
      .actions = {staging.clip},
      .impact = job.has_impact_seconds() ? std::optional(job.impact_seconds()) : std::nullopt};
  CharacterOrder target{.who = ChoiceOf(job.target(), staging.allies ? "fighter" : "creature"), .hide = hide};
  if (!staging.allies) target.actions.emplace_back("flinch");
  if (staging.movement != Movement::kStill) caster.actions.emplace_back("run");
  if (staging.movement == Movement::kSwap) target.actions.emplace_back("run");
  PictureCache pictures;
  show.caster = LoadCharacter(caster, inputs, pictures, problems);
  show.target = LoadCharacter(target, inputs, pictures, problems);
}

class VfxRunner : public TypedRunner<Job, v1::VfxTask> {
 public:
  absl::Status Plan(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) override {
    v1::PlannedTask& task = *plan.add_tasks();
    task.set_name(job.recording().name());
    v1::VfxTask spec;
    *spec.mutable_job() = job;
    task.mutable_spec()->PackFrom(spec);
    for (const std::string& file : inputs.FilesBelow("")) task.add_inputs(file);
    return absl::OkStatus();
  }

  absl::Status Run(const v1::VfxTask& task, const InputTree& inputs, Context& context,
                   OutputTree& outputs) override {
    const Job& job = task.job();
    Problems& problems = context.problems();
    const std::optional<RecordingSettings> settings = ReadRecording(job.recording(), problems);
    const EffectLibrary library(inputs, {{job.effects().begin(), job.effects().end()}}, problems);
    // A file that does not parse would only be reported again, as a missing key.
    std::optional<Effect> effect = problems.has_errors() ? std::nullopt : library.FindEffect(job.key(), {});
    if (!settings || !effect) return absl::OkStatus();
    const CatalogueEntry entry = library.EntryOf(job.key(), *effect);
    Performance show{
        .effect = *std::move(effect),
        .spawn = {.delay = job.delay_seconds(),
                  .scale = job.has_scale() ? static_cast<float>(job.scale()) : 1,
                  .palette = job.palette().empty() ? std::nullopt : library.FindPalette(job.palette(), {}),
                  .seed = SeedOf(job.seed())},
        .staging = StagingOf(job, entry.staging),
        .shows_characters = !job.no_characters()};
    Cast(job, entry.weapon, inputs, problems, show);
    if (problems.has_errors()) return absl::OkStatus();
    context.Count("layers", static_cast<double>(show.effect.layers.size()));
    context.Count("lights", static_cast<double>(show.effect.lights.size()));

    const Setting setting{.hour = settings->hour.value_or(Setting().hour),
                          .projection = Projection::Oblique(job.has_tile_texels() ? job.tile_texels() : 32),
                          .background = ParseHexColor(job.background())};
    const Vignette vignette(std::move(show), static_cast<float>(1 / setting.projection.px_per_unit));
    context.Count("impact_seconds", Rounded(vignette.impact(), 4));
    if (std::isfinite(vignette.period())) context.Count("period_seconds", vignette.period());
    KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
    KILN_ASSIGN_OR_RETURN(
        const std::unique_ptr<Movie> movie,
        NewEffectMovie(*device, {{&vignette, entry.name}}, 1, ScreenOf(*settings), setting));
    return RecordMovie(*movie, *settings, /*done_before=*/0, context, outputs);
  }

  bool Draws() const override { return true; }
  std::vector<Validator> Validators() const override { return vfx::Validators(); }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<VfxRunner>(); }

}  // namespace kiln::vfx
