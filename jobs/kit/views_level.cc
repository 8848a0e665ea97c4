#include "jobs/kit/views_level.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/document/json_writer.h"
#include "formats/gltf/writer.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"

namespace kiln::art {
namespace {

bool CheckViewsLayout(const ViewsLayout& layout, const Place& model, Problems& problems) {
  const glm::ivec2 size = layout.tile * glm::ivec2(layout.columns, layout.rows());
  if (std::min(layout.half_width, layout.top - layout.bottom) < 1e-6) {
    problems.Error("nothing-visible", model,
                   "it has no height or no width, so no level view shows it; use a plain level instead");
  } else if (std::max(size.x, size.y) > limits::kPictureSide ||
             int64_t{size.x} * size.y > limits::kPictureTexels) {
    problems.Error("too-large", model,
                   fmt::format("its pictures would be {}x{}, and the limit is {} a side and {} texels; lower "
                               "--size, or change --columns",
                               size.x, size.y, limits::kPictureSide, limits::kPictureTexels));
  }
  return !problems.has_errors();
}

}  // namespace

bool CheckLevelSource(const Surface& surface, const Place& model, Problems& problems) {
  if (surface.TriangleCount() == 0) {
    problems.Error("empty-model", model, "its scene has no triangles; export it again");
  } else if (!surface.IsFinite()) {
    problems.Error("not-finite", model, "some positions are NaN or infinite; repair the model");
  }
  return !problems.has_errors();
}

absl::StatusOr<Image> ViewsLevel::Write(const Surface& surface, const ProgressCallback& on_progress,
                                        Context& context, OutputTree& outputs) const {
  if (!CheckViewsLayout(layout, model, context.problems())) return Image();
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  KILN_ASSIGN_OR_RETURN(ViewsPictures pictures, BakeViews(*device, surface, layout, on_progress));
  if (std::ranges::none_of(pictures.color.cells, [](Rgba texel) { return texel.a > 0; })) {
    context.problems().Error(
        "nothing-visible", model,
        "no view shows any of it; check its materials' alpha, and that it stands on its origin");
    return Image();
  }
  const gltf::SeparateFiles quad = gltf::WriteBillboard(generator, name, {-layout.half_width, layout.bottom},
                                                        {layout.half_width, layout.top});
  KILN_RETURN_IF_ERROR(outputs.Write(name + ".gltf", quad.gltf));
  KILN_RETURN_IF_ERROR(outputs.Write(name + ".bin", quad.bin));
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(name + "_color.png", EncodePng(pictures.color)));
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(name + "_normal.png", EncodePng(pictures.normal)));
  return std::move(pictures.color);
}

std::string TextLine(const std::string& key, const std::string& text) {
  // JSON's escapes are TOML's too.
  return key + " = " + JsonString(text);
}

std::vector<std::string> LevelLines(const std::string& file, const std::optional<ViewsLayout>& views) {
  std::vector<std::string> lines = {"[[model.lod]]", TextLine("file", file)};
  if (!views) return lines;
  lines.push_back(fmt::format("views = {}", views->views));
  lines.push_back(fmt::format("columns = {}", views->columns));
  return lines;
}

}  // namespace kiln::art
