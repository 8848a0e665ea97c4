// Turns a model into an art pack's levels, and prints their entry for the manifest.
#include <absl/strings/str_join.h>

#include "formats/artpack/advice.h"
#include "formats/model/reader.h"
#include "formats/picture/picture.h"
#include "jobs/kit/job.h"
#include "jobs/kit/options.h"
#include "jobs/kit/views_level.h"
#include "jobs/lods/chain.h"
#include "jobs/lods/client_materials.h"
#include "jobs/lods/entry.h"
#include "jobs/lods/file_names.h"
#include "jobs/lods/level_writer.h"
#include "jobs/lods/preview.h"
#include "kiln/v1/lods.pb.h"
#include "render/geometry/pose.h"

namespace kiln::lods {
namespace {

using Job = v1::LodsJob;

// Gives the warning that `kiln check` would give of the entry, if the model does not stand on its origin.
void AdviseOnPlace(const Job& job, const TriangleMesh& mesh, Problems& problems) {
  art::ModelEntry entry;
  entry.levels = {{.file = {job.model(), {job.model()}}}};
  Problems advice;
  art::AdviseOnLevels(entry, {{.triangles = mesh.TriangleCount(), .bounds = mesh.Bounds()}}, advice);
  for (Problem problem : advice.list()) {
    problem.message += ", as --recenter does";
    problems.Add(problem);
  }
}

// Returns the model at rest, as the game's client can draw it, or nothing if it has an error.
std::optional<TriangleMesh> LoadMesh(const Job& job, const InputTree& inputs, Problems& problems) {
  PictureCache cache;
  const std::optional<Model> model = ReadModel(
      inputs, job.model(), {.occlusion = true, .skip_missing = job.skip_missing()}, cache, problems);
  if (!model) return std::nullopt;
  Surface surface = PoseAtRest(*model);
  if (!art::CheckLevelSource(surface, {job.model()}, problems)) return std::nullopt;
  FitMaterialsToClient(surface, {job.model()}, problems);
  TriangleMesh mesh = TriangleMesh::Of(surface);
  if (mesh.indices.empty()) {
    problems.Error("empty-model", {job.model()}, "none of its triangles has any area; export it again");
    return std::nullopt;
  }
  const glm::vec3 foot = job.recenter() ? mesh.Bounds().Foot() : glm::dvec3(0);
  for (Vertex& vertex : mesh.vertices) vertex.position -= foot;
  AdviseOnPlace(job, mesh, problems);
  return mesh;
}

// Writes each level's files. Returns the colour picture of the far views, which is empty if there are none.
absl::StatusOr<Image> WriteLevels(const Job& job, const std::vector<Level>& levels, Context& context,
                                  OutputTree& outputs) {
  LevelWriter writer(FileNames(job), outputs);
  for (const Level& level : levels) {
    KILN_RETURN_IF_ERROR(context.Advance(0.7));
    if (!level.views) KILN_RETURN_IF_ERROR(writer.Write(level));
    context.Count(level.name + "_triangles", level.TriangleCount());
  }
  if (!levels.back().views) return Image();
  const art::ViewsLevel far{"kiln lods", {job.model()}, FileNames(job).Of("views"), *levels.back().views};
  return far.Write(levels.front().surface, context.Progress(0.7, 0.85), context, outputs);
}

absl::Status PlanJob(const Job& job, const InputTree& inputs, Context& /*context*/, v1::Plan& plan) {
  v1::LodsTask spec;
  *spec.mutable_job() = job;
  v1::PlannedTask& task = AddTask(job.model(), spec, plan);
  task.set_subject(job.model());
  AssignInputs(inputs.FilesBelow(""), inputs, task);
  AddToFileSet(task, "levels " + FileNames(job).stem);
  return absl::OkStatus();
}

absl::Status RunTask(const v1::LodsTask& task, const InputTree& inputs, Context& context,
                     OutputTree& outputs) {
  const Job job = WithDefaults(task.job());
  const std::optional<TriangleMesh> mesh = LoadMesh(job, inputs, context.problems());
  if (!mesh) return absl::OkStatus();
  KILN_ASSIGN_OR_RETURN(const std::vector<Level> levels, BuildChain(*mesh, job, context.Progress(0, 0.7)));
  KILN_ASSIGN_OR_RETURN(const Image views, WriteLevels(job, levels, context, outputs));
  if (context.problems().has_errors()) return absl::OkStatus();
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  KILN_ASSIGN_OR_RETURN(const Image preview,
                        DrawPreview(*device, levels, views, job, context.Progress(0.85, 1)));
  const FileNames names(job);
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(names.preview(), EncodePng(preview, {.opaque = true})));
  const std::vector<std::string> entry = EntryLines(job, levels);
  for (const std::string& line : entry) context.Print(line);
  return outputs.Write(names.entry(), absl::StrJoin(entry, "\n") + "\n");
}

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return RunnerOf(PlanJob, RunTask, {.draws = true}); }

}  // namespace kiln::lods
