// Bakes a level of views, and prints its entry for the manifest.
#include "base/tree_path.h"
#include "formats/model/reader.h"
#include "jobs/kit/job.h"
#include "jobs/kit/options.h"
#include "jobs/kit/pack_levels.h"
#include "jobs/kit/views_level.h"
#include "kiln/v1/views.pb.h"
#include "render/geometry/pose.h"

namespace kiln::views {
namespace {

using Job = v1::ViewsJob;

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) {
  v1::ViewsTask spec;
  *spec.mutable_job() = job;
  v1::PlannedTask& task = AddTask(job.model(), spec, plan);
  task.set_subject(job.model());
  AssignInputs(inputs.FilesBelow(""), inputs, task);
  return absl::OkStatus();
}

absl::Status RunTask(const v1::ViewsTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  const Job job = WithDefaults(task.job());
  PictureCache cache;
  const std::optional<Model> model = ReadModel(inputs, job.model(), {}, cache, context.problems());
  if (!model) return absl::OkStatus();
  const Surface surface = PoseAtRest(*model);
  if (!art::CheckLevelSource(surface, {job.model()}, context.problems())) return absl::OkStatus();
  const art::ViewsLevel level{"kiln views",
                              {job.model()},
                              art::LevelStem(job.name(), job.model()) + "_views",
                              ViewsLayout::Of(surface, job.views(), job.columns(), job.size())};
  KILN_RETURN_IF_ERROR(level.Write(surface, context.Progress(0, 0.9), context, outputs).status());
  if (context.problems().has_errors()) return absl::OkStatus();
  const std::string file = JoinPath(job.folder_in_pack(), level.name + ".gltf");
  for (const std::string& line : art::LevelLines(file, level.layout)) context.Print(line);
  return absl::OkStatus();
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return RunnerOf(PlanJob, RunTask, {.draws = true}); }

}  // namespace kiln::views
