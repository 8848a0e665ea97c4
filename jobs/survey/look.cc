// Measures and draws one model or picture. Its problems go on the page, and do not fail the task.
#include <fmt/core.h>

#include "base/tree_path.h"
#include "formats/artpack/source.h"
#include "formats/model/reader.h"
#include "formats/picture/picture.h"
#include "image/resample.h"
#include "jobs/survey/steps.h"
#include "render/bake/thumbnail.h"
#include "render/geometry/pose.h"

namespace kiln::survey {
namespace {

using Look = Task::Look;

// A context with a list of problems of its own, so that a validator's errors do not fail the task.
class IsolatedContext : public Context {
 public:
  explicit IsolatedContext(Context& task) : task_(task) {}

  absl::Status Advance(double fraction) override { return task_.Advance(fraction); }
  void Log(std::string_view line) override { task_.Log(line); }
  void Print(std::string_view /*line*/) override {}
  void Count(const std::string& /*name*/, double /*amount*/) override {}
  Problems& problems() override { return problems_; }
  int threads() const override { return task_.threads(); }
  absl::StatusOr<gl::Device*> OpenDevice() override { return task_.OpenDevice(); }

 private:
  Context& task_;
  Problems problems_;
};

void Describe(const Surface& surface, Task::Findings& findings) {
  constexpr std::array<const char*, kMapCount> kMaps = {
      "colour", "metal and roughness", "normal", "emission", "specular", "transmission", "occlusion"};
  findings.set_triangles(static_cast<int64_t>(surface.TriangleCount()));
  const glm::dvec3 size = surface.Bounds().size();
  for (const double side : {size.x, size.z, size.y}) findings.add_size(side);
  std::set<const Image*> seen = {nullptr};
  for (const Part& part : surface.parts) {
    const Material& material = surface.materials[part.material];
    findings.add_materials(material.name.empty() ? "(unnamed)" : material.name);
    for (int slot = 0; slot < kMapCount; ++slot) {
      const Image* image = material.maps[slot].image.get();
      if (seen.insert(image).second)
        findings.add_pictures(fmt::format("{} {}×{}", kMaps[slot], image->width, image->height));
    }
  }
}

// Maps the first tile of a level of views onto its quad, since the game's client shows one at a time.
void ShowFirstView(const Look& look, Surface& surface) {
  for (Part& part : surface.parts) {
    for (glm::vec2& uv : part.uvs[kBaseMap]) uv /= glm::vec2(look.columns(), look.rows());
  }
}

// Measures and checks a model. Returns its thumbnail, which is empty if there is nothing to draw.
absl::StatusOr<Image> LookAtModel(const Look& look, const InputTree& tree, const std::string& path,
                                  Context& context, Task::Findings& findings) {
  Problems problems;
  PictureCache cache;
  std::optional<Model> model = ReadModel(tree, path, {}, cache, problems);
  // If only its pictures are at fault, its shape can still be shown.
  if (Problems again; !model) model = ReadModel(tree, path, {.pictures = false}, cache, again);
  // A level is not checked here, since the plan has found its problems along with its pack's.
  if (look.subject() == Look::SUBJECT_MODEL) {
    IsolatedContext isolated(context);
    if (const Validator* validator = FindClaim(path, tree).validator)
      KILN_RETURN_IF_ERROR(validator->validate(path, tree, isolated));
    for (size_t i = 0, count = isolated.problems().has_errors() ? 0 : problems.list().size(); i < count;
         ++i) {
      isolated.problems().Add(problems.list()[i]);
    }
    AddRemarks(isolated.problems().list(), FolderOf(path), *findings.mutable_remarks());
  }
  Surface surface = model ? PoseAtRest(*model) : Surface();
  if (surface.TriangleCount() == 0 || !surface.IsFinite()) return Image();
  Describe(surface, findings);
  if (look.thumbnail().empty() || surface.Bounds().size() == glm::dvec3(0)) return Image();
  if (look.rows() > 0) ShowFirstView(look, surface);
  KILN_ASSIGN_OR_RETURN(gl::Device * device, context.OpenDevice());
  return DrawThumbnail(*device, surface, kThumbnailSide, /*head_on=*/look.rows() > 0);
}

Image LookAtPicture(const Look& look, const InputTree& tree, const std::string& path,
                    Task::Findings& findings) {
  absl::StatusOr<Image> picture = DecodePicture(Peek(path, tree));
  if (!picture.ok()) return {};
  const glm::ivec2 size(picture->width, picture->height);
  findings.add_pictures(fmt::format("colour {}×{}", size.x, size.y));
  if (look.thumbnail().empty()) return {};
  if (look.subject() == Look::SUBJECT_MATERIAL) {
    const glm::ivec2 fitted = size * kThumbnailSide / std::max(size.x, size.y);
    return Resampled(*std::move(picture), std::max(fitted.x, 1), std::max(fitted.y, 1), Edges::kClamp);
  }
  const Image tile = Resampled(*std::move(picture), kThumbnailSide / 2, kThumbnailSide / 2, Edges::kWrap);
  Image tiled(kThumbnailSide, kThumbnailSide);
  for (int y = 0; y < tiled.height; ++y) {
    // Ground is opaque. In a packed file, its alpha is a height.
    for (int x = 0; x < tiled.width; ++x) (tiled.at(x, y) = tile.at(x % tile.width, y % tile.height)).a = 255;
  }
  return tiled;
}

}  // namespace

absl::StatusOr<Task::Findings> TakeLook(const Look& look, const InputTree& inputs, Context& context,
                                        OutputTree& outputs) {
  Task::Findings findings;
  std::unique_ptr<art::PackSource> packed;
  if (!look.packed_file().empty()) {
    packed = art::PackSource::Open(inputs, look.packed_file(), context.problems());
    if (!packed) return findings;
  }
  const InputTree& tree = packed ? packed->tree() : inputs;
  const std::string path = JoinPath(look.packed_file(), look.path());
  const bool is_model = look.subject() == Look::SUBJECT_MODEL || look.subject() == Look::SUBJECT_LEVEL;
  KILN_ASSIGN_OR_RETURN(const Image thumbnail, is_model ? LookAtModel(look, tree, path, context, findings)
                                                        : LookAtPicture(look, tree, path, findings));
  if (thumbnail.cells.empty()) return findings;
  findings.set_thumbnail(look.thumbnail());
  KILN_RETURN_IF_ERROR(outputs.WriteEncoded(look.thumbnail(), EncodePng(thumbnail)));
  return findings;
}

}  // namespace kiln::survey
