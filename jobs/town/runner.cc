// Gives the recording, the guides and the export a task each.
#include <fmt/core.h>

#include "base/numbers.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/picture/picture.h"
#include "jobs/kit/options.h"
#include "jobs/kit/recording/recorder.h"
#include "jobs/town/request.h"
#include "jobs/town/steps.h"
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

absl::Status Record(const Job& job, const TownFile& file, Context& context, OutputTree& outputs) {
  Problems& problems = context.problems();
  const std::optional<RecordingSettings> settings = ReadRecording(job.recording(), problems);
  painted::TownMovieOptions options{job.shot().empty() ? nullptr : FindMagnet(job, file.town, problems),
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
  options.end_seconds = settings->seconds;
  if (settings->frames > 1) {
    options.start_seconds = settings->first_frame / settings->fps;
    options.end_seconds = (settings->first_frame + settings->frames - 1) / settings->fps;
  }
  KILN_ASSIGN_OR_RETURN(Image ground,
                        painted::BakeGroundMap(set.town, set.heights, context.Progress(0, kLoading)));
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  const auto movie =
      painted::NewTownMovie(*device, set, std::move(ground), journey, options, ScreenOf(*settings));
  for (const painted::Structure& structure : file.town.structures)
    context.Count(structure.is_prop ? "props" : "structures", 1);
  context.Count("route_metres", Rounded(journey.metres(), 2));
  context.Count("route_seconds", Rounded(journey.seconds(), 2));
  return RecordMovie(*movie, *settings, kLoading, context, outputs);
}

absl::Status DrawGuides(const Job& job, const painted::Town& town, Context& context, OutputTree& outputs) {
  if (town.structures.empty())
    context.problems().Error("missing-value", {job.town(), "/structures"},
                             "--guides draws structures, and there are none; add one");
  const painted::Heights heights(town.terrain);
  for (size_t i = 0; i < town.structures.size(); ++i) {
    KILN_RETURN_IF_ERROR(context.Advance(Fraction(i, town.structures.size())));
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
  KILN_ASSIGN_OR_RETURN(Image ground,
                        painted::BakeGroundMap(set.town, set.heights, context.Progress(0, kLoading)));
  return outputs.WriteEncoded(JoinPath(kExportFolder, job.export_name()),
                              ExportTown(set, std::move(ground), context));
}

absl::Status RunTask(const v1::TownTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  const Job& job = task.job();
  KILN_ASSIGN_OR_RETURN(const std::optional<TownFile> file,
                        LoadTown(job.town(), job.guides() ? Needs::kProxies : Needs::kAll, inputs, context));
  if (!file) return absl::OkStatus();
  if (job.has_recording()) return Record(job, *file, context, outputs);
  return job.guides() ? DrawGuides(job, file->town, context, outputs)
                      : Export(job, file->town, context, outputs);
}

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) {
  const std::vector<std::string> files = FilesOfTown(job.town(), inputs);
  const auto add = [&](const std::string& name, const std::function<void(Job&)>& fill) {
    v1::TownTask spec;
    spec.mutable_job()->set_town(job.town());
    fill(*spec.mutable_job());
    v1::PlannedTask& task = AddTask(name, spec, plan);
    task.set_subject(job.town());
    AssignInputs(files, inputs, task);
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

}  // namespace

std::unique_ptr<JobRunner> NewRunner() {
  return RunnerOf(PlanJob, RunTask, {.draws = true, .validators = {TownValidator()}});
}

}  // namespace kiln::town
