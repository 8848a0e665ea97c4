// Gives the recording, the guides and the export a task each.
#include <fmt/core.h>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/picture/picture.h"
#include "jobs/kit/options.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/town/export.h"
#include "jobs/town/loader.h"
#include "jobs/town/request.h"
#include "jobs/town/validator.h"
#include "render/painted/ground_map.h"
#include "render/painted/guide.h"
#include "render/painted/town_movie.h"

namespace kiln::town {
namespace {

using Job = v1::TownJob;

// The share of a task that comes before its first frame.
constexpr double kLoading = 0.08;

const painted::Magnet* FindMagnet(const Job& job, const painted::Town& town, Problems& problems) {
  std::vector<std::string> names;
  for (const painted::Magnet& magnet : town.magnets) {
    if (FoldPath(magnet.name) == FoldPath(job.shot())) return &magnet;
    names.push_back(magnet.name);
  }
  problems.Error("unknown-shot", {job.town(), "/magnets"},
                 fmt::format("--shot: there is no magnet \"{}\"; {}", Printable(job.shot(), 100),
                             names.empty() ? "add one" : "there are " + JoinNames(names)));
  return nullptr;
}

absl::StatusOr<Image> BakeGround(const painted::Set& set, Context& context) {
  return painted::BakeGroundMap(set.town, set.heights,
                                [&](double done) { return context.Advance(kLoading * done); });
}

absl::Status Record(const Job& job, const TownFile& file, Context& context, OutputTree& outputs) {
  Problems& problems = context.problems();
  const std::optional<RecordingSettings> settings = ReadRecording(job.recording(), problems);
  painted::TownMovieOptions direction{job.shot().empty() ? nullptr : FindMagnet(job, file.town, problems),
                                      {job.reveal().begin(), job.reveal().end()}};
  const painted::Set set(file.town);
  const painted::Journey journey(set);
  CheckTraveller(file, journey, problems);
  if (!settings || problems.has_errors()) return absl::OkStatus();
  if (settings->hour)
    problems.Warning("ignored-option", {}, "--time has no effect, as paintings carry their own light");
  if (settings->frames == 1 && settings->first_frame == 0 && job.reveal_size() > 1)
    problems.Warning(
        "ignored-option", {},
        "this still shows only the start of the --reveal; give one value or --at, or record a video");
  // A still is a moment of the recording that starts at 0.
  direction.end_seconds = settings->seconds;
  if (settings->frames > 1) {
    direction.start_seconds = settings->first_frame / settings->fps;
    direction.end_seconds = (settings->first_frame + settings->frames - 1) / settings->fps;
  }
  KILN_ASSIGN_OR_RETURN(Image ground, BakeGround(set, context));
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const auto movie =
      painted::NewTownMovie(*device, set, std::move(ground), journey, direction, ScreenOf(*settings));
  for (const painted::Structure& structure : file.town.structures)
    context.Count(structure.is_prop ? "props" : "structures", 1);
  context.Count("route_metres", std::round(journey.metres() * 100) / 100);
  context.Count("route_seconds", std::round(journey.seconds() * 100) / 100);
  return RecordMovie(*movie, *settings, kLoading, context, outputs);
}

absl::Status DrawGuides(const Job& job, const painted::Town& town, Context& context, OutputTree& outputs) {
  if (town.structures.empty())
    context.problems().Error("missing-value", {job.town(), "/structures"},
                             "--guides draws structures, and there are none; add one");
  const painted::Heights heights(town.terrain);
  for (size_t i = 0; i < town.structures.size(); ++i) {
    KILN_RETURN_IF_ERROR(
        context.Advance(static_cast<double>(i) / static_cast<double>(town.structures.size())));
    painted::Structure structure = town.structures[i];
    // It is the painting that is mirrored, so the guide is not.
    structure.is_mirrored = false;
    const Image guide = painted::GuideOf(painted::ProxyOf(structure, town, heights), town.rig.pitch);
    KILN_RETURN_IF_ERROR(outputs.WriteEncoded(JoinPath(kGuidesFolder, structure.name + ".png"),
                                              EncodePng(guide, {.opaque = true, .software = kGuideMark})));
    context.Count("guides", 1);
  }
  return absl::OkStatus();
}

absl::Status Export(const Job& job, const painted::Town& town, Context& context, OutputTree& outputs) {
  const painted::Set set(town);
  KILN_ASSIGN_OR_RETURN(Image ground, BakeGround(set, context));
  return outputs.WriteEncoded(JoinPath(kExportFolder, job.export_name()),
                              ExportTown(set, std::move(ground), context));
}

absl::Status RunTask(const Job& job, const InputTree& inputs, Context& context, OutputTree& outputs) {
  KILN_ASSIGN_OR_RETURN(const std::optional<TownFile> file,
                        LoadTown(job.town(), job.guides() ? Needs::kProxies : Needs::kAll, inputs, context));
  if (!file) return absl::OkStatus();
  if (job.has_recording()) return Record(job, *file, context, outputs);
  return job.guides() ? DrawGuides(job, file->town, context, outputs)
                      : Export(job, file->town, context, outputs);
}

class TownRunner : public TypedRunner<Job, v1::TownTask> {
 public:
  absl::Status Plan(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) override {
    const std::vector<std::string> files = FilesOfTown(job.town(), inputs);
    const auto add = [&](const std::string& name, const std::function<void(Job&)>& fill) {
      v1::TownTask spec;
      spec.mutable_job()->set_town(job.town());
      fill(*spec.mutable_job());
      v1::PlannedTask& task = *plan.add_tasks();
      task.set_name(name);
      task.set_subject(job.town());
      task.mutable_spec()->PackFrom(spec);
      for (const std::string& file : std::set(files.begin(), files.end())) {
        if (inputs.Contains(file)) task.add_inputs(file);
      }
    };
    if (job.has_recording()) {
      add(job.recording().name(), [&](Job& part) {
        *part.mutable_recording() = WithDefaults(job).recording();
        *part.mutable_reveal() = job.reveal();
        part.set_shot(job.shot());
      });
    }
    if (job.guides()) add(kGuidesFolder, [](Job& part) { part.set_guides(true); });
    if (!job.export_name().empty())
      add(job.export_name(), [&](Job& part) { part.set_export_name(job.export_name()); });
    return absl::OkStatus();
  }

  absl::Status Run(const v1::TownTask& task, const InputTree& inputs, Context& context,
                   OutputTree& outputs) override {
    return RunTask(task.job(), inputs, context, outputs);
  }

  bool Draws() const override { return true; }
  std::vector<Validator> Validators() const override { return {TownValidator()}; }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<TownRunner>(); }

}  // namespace kiln::town
