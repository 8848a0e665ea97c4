#include "jobs/lods/chain.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <ranges>

#include "jobs/lods/simplifier.h"

namespace kiln::lods {
namespace {

// The tolerances that are tried form a ladder, in which each is √2 times the one before.
constexpr int kRungs = 15;
// With no far views, the ladder ends below this share of the model's diagonal.
constexpr double kLargestError = 0.04;
constexpr int kViewColumns = 8;
// Each level is seen at least this many times as far away as the one before.
constexpr double kLeastDistanceRatio = 1.1;

// Returns how far the views misplace a point of the model, in metres: by a texel, or by the mean angle
// between the eye and the nearest view.
double ErrorOf(const ViewsLayout& views) {
  return std::max({views.half_width * std::sin(std::numbers::pi / 2 / views.views),
                   2 * views.half_width / views.tile.x, (views.top - views.bottom) / views.tile.y});
}

// Returns the far level, unless the model is so flat or so thin that its views would show nothing.
std::optional<Level> FarLevel(const Surface& surface, const v1::LodsJob& job) {
  const ViewsLayout views = ViewsLayout::Of(surface, job.views(), kViewColumns, job.view_size());
  const double height = views.top - views.bottom;
  if (height < 0.1 * views.half_width || views.half_width < 1e-3 * height) return std::nullopt;
  return Level{.name = "views", .views = views, .error = ErrorOf(views)};
}

bool SavesEnough(size_t triangles, const Level& before, const v1::LodsJob& job) {
  return triangles > 0 && 100.0 * triangles <= (100 - job.min_saving()) * before.TriangleCount();
}

// Simplifies a model at the rungs of the ladder that are asked for, and at each only once.
class Ladder {
 public:
  // The last rung is one step below the tolerance `top`.
  Ladder(const TriangleMesh& model, bool is_foliage, double top, const ProgressCallback& on_progress)
      : simplifier_(model, is_foliage), top_(top), on_progress_(on_progress) {}

  absl::StatusOr<const Level*> At(int rung) {
    if (levels_.contains(rung)) return &levels_[rung];
    const double tolerance = top_ * std::exp2((rung - kRungs) / 2.0);
    const auto keep_alive = [&] { return on_progress_(0.9 * static_cast<double>(levels_.size()) / kRungs); };
    KILN_ASSIGN_OR_RETURN(const TriangleMesh mesh, simplifier_.Simplify(tolerance, keep_alive));
    return &(levels_[rung] = {.surface = mesh.ToSurface(), .error = tolerance});
  }

  // Returns the first rung from `low` on that has no more than `triangles`, or else the last rung.
  absl::StatusOr<int> FirstWithin(double triangles, int low) {
    for (int high = kRungs - 1; low < high;) {
      const int middle = (low + high) / 2;
      KILN_ASSIGN_OR_RETURN(const Level* level, At(middle));
      level->TriangleCount() <= triangles ? high = middle : low = middle + 1;
    }
    return low;
  }

 private:
  Simplifier simplifier_;
  double top_;
  const ProgressCallback& on_progress_;
  std::map<int, Level> levels_;
};

// Appends meshes whose triangle counts fall by about equal ratios, from the model's to that of the last rung.
absl::Status AddMeshes(Ladder& ladder, const v1::LodsJob& job, std::vector<Level>& levels) {
  // A rung that has nearly as few triangles as are wanted is better, as it can be shown sooner.
  constexpr double kSlack = 1.1;
  KILN_ASSIGN_OR_RETURN(const Level* coarsest, ladder.At(kRungs - 1));
  const double largest_ratio = 1 - job.min_saving() / 100;
  for (int rung = 0; rung < kRungs && std::ssize(levels) < job.levels(); ++rung) {
    const auto before = static_cast<double>(levels.back().TriangleCount());
    const double remaining = std::max<double>(coarsest->TriangleCount(), 1) / before;
    const double steps = std::min<double>(job.levels() - std::ssize(levels),
                                          std::floor(std::log(remaining) / std::log(largest_ratio)));
    if (steps < 1) break;
    const double ratio = std::min(kSlack * std::pow(remaining, 1 / steps), largest_ratio);
    KILN_ASSIGN_OR_RETURN(rung, ladder.FirstWithin(ratio * before, rung));
    KILN_ASSIGN_OR_RETURN(Level const* level, ladder.At(rung));
    if (!SavesEnough(level->TriangleCount(), levels.back(), job)) break;
    levels.push_back(*level);
    levels.back().name = fmt::format("lod{}", levels.size() - 1);
  }
  return absl::OkStatus();
}

// Returns the model with only what casts a shadow: its positions, and the pictures that cut it out. It then
// has fewer seams to keep.
TriangleMesh ShadowCaster(const TriangleMesh& model) {
  std::vector<Material> materials = {{.name = "shadow", .base_color = {0.5F, 0.5F, 0.5F, 1}, .metallic = 0}};
  std::vector<uint32_t> numbers;
  for (const Material& material : *model.materials) {
    numbers.push_back(material.alpha_cutoff ? materials.size() : 0);
    if (!material.alpha_cutoff) continue;
    materials.push_back({.name = material.name,
                         .base_color = material.base_color,
                         .metallic = 0,
                         .alpha_cutoff = material.alpha_cutoff,
                         .maps = {material.maps[kBaseMap]}});
  }
  std::vector<Vertex> corners = model.Corners();
  for (Vertex& corner : corners) {
    corner.material = numbers[corner.material];
    corner.tangent = glm::vec4(0);
    if (corner.material == 0)
      corner = {.position = corner.position, .normal = corner.normal, .shell = corner.shell};
  }
  const TriangleMesh empty{.materials = std::make_shared<std::vector<Material>>(std::move(materials))};
  return empty.WithTriangles(corners);
}

// Rounds up to three significant digits.
double RoundUp(double distance) {
  const double unit = std::pow(10, std::floor(std::log10(distance)) - 2);
  return std::ceil(distance / unit) * unit;
}

// A level takes over where its error covers `pixel_error` pixels, at the point of the model that is nearest.
void SetDistances(const TriangleMesh& model, const v1::LodsJob& job, std::vector<Level>& levels) {
  double radius = 0;
  for (const Vertex& vertex : model.vertices) radius = std::max<double>(radius, glm::length(vertex.position));
  Level* before = &levels.front();
  for (Level& level : std::span(levels).subspan(1)) {
    if (level.shadows_only) continue;
    const double distance = radius + level.error * FocalLength(job) / job.pixel_error();
    before->end = level.start = RoundUp(std::max(distance, kLeastDistanceRatio * before->start));
    before = &level;
  }
}

}  // namespace

double FocalLength(const v1::LodsJob& job) {
  return job.screen_height() / (2 * std::tan(glm::radians(job.fov()) / 2));
}

absl::StatusOr<std::vector<Level>> BuildChain(const TriangleMesh& model, const v1::LodsJob& job,
                                              const ProgressCallback& on_progress) {
  std::vector<Level> levels = {{.name = "lod0", .surface = model.ToSurface()}};
  const std::optional<Level> far = job.no_views() ? std::nullopt : FarLevel(levels[0].surface, job);
  const double top =
      std::min(kLargestError * glm::length(model.Bounds().size()), far ? far->error : INFINITY);
  if (job.levels() > 1) {
    Ladder ladder(model, job.foliage(), top, on_progress);
    KILN_RETURN_IF_ERROR(AddMeshes(ladder, job, levels));
  }
  if (far && SavesEnough(far->TriangleCount(), levels.back(), job)) {
    // The client refuses a shadow level that comes last.
    if (!job.no_shadow()) {
      const TriangleMesh caster = ShadowCaster(model);
      const Simplifier simplifier(caster, job.foliage());
      KILN_ASSIGN_OR_RETURN(const TriangleMesh shadow,
                            simplifier.Simplify(top, [&] { return on_progress(0.9); }));
      if (SavesEnough(shadow.TriangleCount(), levels.back(), job))
        levels.push_back(
            {.name = "shadow", .surface = shadow.ToSurface(), .shadows_only = true, .error = top});
    }
    levels.push_back(*far);
  }
  SetDistances(model, job, levels);
  return levels;
}

}  // namespace kiln::lods
