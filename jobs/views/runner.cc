// Bakes a level of views, and prints its entry for the manifest.
#include <fmt/core.h>

#include <algorithm>

#include "base/tree_path.h"
#include "formats/document/json_writer.h"
#include "formats/gltf/writer.h"
#include "formats/limits.h"
#include "formats/model/reader.h"
#include "formats/picture/picture.h"
#include "jobs/kit/job.h"
#include "jobs/kit/options.h"
#include "jobs/views/file_names.h"
#include "kiln/v1/views.pb.h"
#include "render/bake/views.h"
#include "render/geometry/pose.h"

namespace kiln::views {
namespace {

using Job = v1::ViewsJob;

std::optional<ViewsLayout> LayOut(const Job& job, const Surface& surface, Problems& problems) {
  const auto refuse = [&](ProblemCode code, const std::string& message) {
    problems.Error(code, {job.model()}, message);
    return std::nullopt;
  };
  if (surface.TriangleCount() == 0)
    return refuse("empty-model", "its scene has no triangles; export it again");
  if (!surface.IsFinite())
    return refuse("not-finite", "some positions are NaN or infinite; repair the model");
  const ViewsLayout layout = ViewsLayout::Of(surface, job.views(), job.columns(), job.size());
  if (std::min(layout.half_width, layout.top - layout.bottom) < 1e-6) {
    return refuse("nothing-visible",
                  "it has no height or no width, so no level view shows it; use a plain level instead");
  }
  const glm::ivec2 size = layout.tile * glm::ivec2(layout.columns, layout.rows());
  if (std::max(size.x, size.y) > limits::kPictureSide || int64_t{size.x} * size.y > limits::kPictureTexels) {
    return refuse("too-large",
                  fmt::format("its pictures would be {}x{}, and the limit is {} a side and {} texels; lower "
                              "--size, or change --columns",
                              size.x, size.y, limits::kPictureSide, limits::kPictureTexels));
  }
  return layout;
}

void PrintEntry(const std::string& file, const ViewsLayout& layout, Context& context) {
  // JSON's escapes are TOML's too.
  const std::string quoted = JsonValue(file).Text();
  context.Print("[[model.lod]]");
  context.Print("file = " + quoted.substr(0, quoted.size() - 1));
  context.Print(fmt::format("views = {}", layout.views));
  context.Print(fmt::format("columns = {}", layout.columns));
}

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
    const std::optional<ViewsLayout> layout = LayOut(job, surface, context.problems());
    if (!layout) return absl::OkStatus();
    KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
    KILN_ASSIGN_OR_RETURN(
        const ViewsPictures pictures,
        BakeViews(*device, surface, *layout, [&](double done) { return context.Advance(0.9 * done); }));
    if (std::ranges::none_of(pictures.color.cells, [](Rgba texel) { return texel.a > 0; })) {
      context.problems().Error(
          "nothing-visible", {job.model()},
          "no view shows any of it; check its materials' alpha, and that it stands on its origin");
      return absl::OkStatus();
    }
    const FileNames names(job);
    const gltf::SeparateFiles quad = gltf::WriteBillboard(
        "kiln views", names.stem, {-layout->half_width, layout->bottom}, {layout->half_width, layout->top});
    KILN_RETURN_IF_ERROR(outputs.Write(names.gltf(), quad.gltf));
    KILN_RETURN_IF_ERROR(outputs.Write(names.buffer(), quad.bin));
    KILN_RETURN_IF_ERROR(outputs.WriteEncoded(names.color(), EncodePng(pictures.color)));
    KILN_RETURN_IF_ERROR(outputs.WriteEncoded(names.normal(), EncodePng(pictures.normal)));
    PrintEntry(JoinPath(job.folder_in_pack(), names.gltf()), *layout, context);
    return absl::OkStatus();
  }

  bool Draws() const override { return true; }
};

}  // namespace

std::unique_ptr<JobRunner> NewRunner() { return std::make_unique<ViewsRunner>(); }

}  // namespace kiln::views
