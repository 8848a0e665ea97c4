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

class ViewsRunner : public TypedRunner<Job, v1::ViewsTask> {
 public:
  absl::Status Plan(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) override {
    v1::ViewsTask spec;
    *spec.mutable_job() = job;
    v1::PlannedTask& task = *plan.add_tasks();
    task.set_name(job.model());
    task.set_subject(job.model());
    task.mutable_spec()->PackFrom(spec);
    for (const std::string& file : inputs.FilesBelow("")) task.add_inputs(file);
    return absl::OkStatus();
  }

  absl::Status Run(const v1::ViewsTask& task, const InputTree& inputs, Context& context,
                   OutputTree& outputs) override {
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
    const auto on_progress = [&](double done) { return context.Advance(0.9 * done); };
    KILN_RETURN_IF_ERROR(level.Write(surface, on_progress, context, outputs).status());
    if (context.problems().has_errors()) return absl::OkStatus();
    const std::string file = JoinPath(job.folder_in_pack(), level.name + ".gltf");
    for (const std::string& line : art::LevelLines(file, level.layout)) context.Print(line);
    return absl::OkStatus();
  }

  bool Draws() const override { return true; }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<ViewsRunner>(); }

}  // namespace kiln::views
