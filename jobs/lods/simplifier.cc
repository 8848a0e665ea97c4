#include "jobs/lods/simplifier.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <set>
#include <utility>

#include "base/parallel.h"

namespace kiln::lods {
namespace {

// The error that is allowed to the collapser, as a share of the tolerance.
constexpr float kCollapseShare = 0.7F;
// After this many rounds, every flaw is mended at once, which ends sooner but locks more than is needed.
constexpr int kCarefulRounds = 8;
// A shell is left out on trial if its breadth is under this many tolerances.
constexpr float kTrialBreadth = 8;
// Shells under this many tolerances broad may take their colour with them, up to this share of the area.
constexpr float kDetailBreadth = 3;
constexpr float kDetailShare = 0.05F;
// A card's edge may move by this share of its breadth.
constexpr float kCardTolerance = 0.08F;
// The least cosine between a sample's triangle and one that stands for it. A wall's back is not its front.
constexpr float kLeastAgreement = -0.2F;

bool AnyPoint(const SurfacePoint& /*point*/) { return true; }

// Runs `find` for each number below `count`, in parallel, and returns what it found in order.
template <typename Found, typename Find>
std::vector<Found> FindEach(size_t count, const Find& find) {
  std::vector<std::optional<Found>> results(count);
  ParallelFor(static_cast<int>(count), [&](int i) { results[i] = find(i); });
  std::vector<Found> found;
  for (const std::optional<Found>& result : results) {
    if (result) found.push_back(*result);
  }
  return found;
}

}  // namespace

struct Simplifier::Attempt {
  float tolerance = 0;
  EdgeCollapser::Limits limits;
  // By shell: whether it is so slight that only the outline needs it.
  std::vector<bool> is_detail;
  int round = 0;
  TriangleMesh level;
};

struct Simplifier::Flaw {
  // The nearest point of the original.
  SurfacePoint point;
  // The nearest triangle of the level.
  uint32_t region = 0;
  float distance = 0;
};

Simplifier::Simplifier(const TriangleMesh& original, bool is_foliage)
    : original_(original),
      tree_(original),
      shapes_(MeasureShapes(original)),
      samples_(TakeSamples(original, tree_)),
      collapser_(original) {
  if (is_foliage) foliage_.emplace(original, shapes_);
}

bool Simplifier::IsCard(uint32_t shell) const {
  return shapes_[shell].cut_area > 0 || (foliage_ && foliage_->IsLeaf(shell));
}

Simplifier::Attempt Simplifier::Begin(float tolerance) const {
  Attempt attempt{.tolerance = tolerance,
                  .limits = {.is_removed = std::vector<bool>(shapes_.size())},
                  .is_detail = std::vector<bool>(shapes_.size())};
  for (const Vertex& vertex : original_.vertices)
    attempt.limits.is_locked.push_back(IsCard(vertex.shell) && shapes_[vertex.shell].triangles <= 2);
  std::vector<uint32_t> solids;
  float detail_area = 0;
  for (uint32_t shell = 0; shell < shapes_.size(); ++shell) {
    if (shapes_[shell].triangles > 0 && !IsCard(shell)) solids.push_back(shell);
    detail_area += kDetailShare * shapes_[shell].area;
  }
  std::ranges::stable_sort(solids, {}, [&](uint32_t shell) { return shapes_[shell].Breadth(); });
  for (const uint32_t shell : solids) {
    const Shape& shape = shapes_[shell];
    detail_area -= shape.area;
    attempt.limits.is_removed[shell] = shape.Breadth() < kTrialBreadth * tolerance;
    attempt.is_detail[shell] = shape.Breadth() < kDetailBreadth * tolerance && detail_area > 0;
  }
  return attempt;
}

bool Simplifier::IsShown(const Sample& sample, const Attempt& attempt, const TriangleTree& level_tree) const {
  const uint32_t shell = original_.Corner(sample.point.triangle, 0).shell;
  if (attempt.is_detail[shell])
    return level_tree.HasPointWithin(attempt.tolerance, sample.position, AnyPoint);
  const bool is_card = IsCard(shell);
  const float tolerance =
      is_card ? std::min(attempt.tolerance, kCardTolerance * shapes_[shell].Breadth()) : attempt.tolerance;
  const TriangleMesh& level = attempt.level;
  return level_tree.HasPointWithin(tolerance, sample.position, [&](const SurfacePoint& found) {
    return (!is_card || level.Corner(found.triangle, 0).shell == shell) &&
           glm::dot(glm::normalize(level.AreaNormal(found.triangle)), sample.facing) > kLeastAgreement &&
           LooksAlike(original_, sample.point, level, found, tolerance);
  });
}

std::vector<Simplifier::Flaw> Simplifier::FindLosses(const Attempt& attempt) const {
  const TriangleTree level_tree(attempt.level);
  return FindEach<Flaw>(samples_.size(), [&](int i) -> std::optional<Flaw> {
    const Sample& sample = samples_[i];
    if (IsShown(sample, attempt, level_tree)) return std::nullopt;
    const auto nearest = level_tree.Nearest(sample.position, AnyPoint).value_or(TriangleTree::Found());
    return Flaw{sample.point, nearest.point.triangle, nearest.distance};
  });
}

std::vector<Simplifier::Flaw> Simplifier::FindAdditions(const Attempt& attempt) const {
  static constexpr std::array<glm::vec3, 4> kProbes = {
      {glm::vec3(1.0F / 3), {0, 0.5F, 0.5F}, {0.5F, 0, 0.5F}, {0.5F, 0.5F, 0}}};
  return FindEach<Flaw>(attempt.level.TriangleCount() * kProbes.size(), [&](int i) -> std::optional<Flaw> {
    const uint32_t triangle = i / kProbes.size();
    const glm::vec3 position = attempt.level.At({triangle, kProbes[i % kProbes.size()]}, &Vertex::position);
    if (tree_.HasPointWithin(attempt.tolerance, position, AnyPoint)) return std::nullopt;
    const auto nearest = tree_.Nearest(position, [&](const SurfacePoint& point) {
      return original_.Corner(point.triangle, 0).shell == attempt.level.Corner(triangle, 0).shell;
    });
    return nearest ? std::optional(Flaw{nearest->point, triangle, nearest->distance}) : std::nullopt;
  });
}

bool Simplifier::Mend(std::vector<Flaw> flaws, Attempt& attempt) const {
  std::ranges::stable_sort(flaws, std::greater(), &Flaw::distance);
  const EdgeCollapser::Limits before = attempt.limits;
  std::set<std::pair<uint32_t, uint32_t>> mended;
  for (const Flaw& flaw : flaws) {
    const uint32_t* vertices = &original_.indices[3 * flaw.point.triangle];
    const uint32_t shell = original_.vertices[vertices[0]].shell;
    attempt.limits.is_removed[shell] = false;
    const int corner = std::ranges::max(
        {0, 1, 2}, {}, [&](int i) { return before.is_locked[vertices[i]] ? -1 : flaw.point.weights[i]; });
    if (before.is_removed[shell] || before.is_locked[vertices[corner]]) continue;
    if (mended.emplace(shell, flaw.region).second || attempt.round >= kCarefulRounds)
      attempt.limits.is_locked[vertices[corner]] = true;
  }
  return attempt.limits.is_locked != before.is_locked || attempt.limits.is_removed != before.is_removed;
}

// This ends, since each round locks more, and a triangle whose corners are all locked has no flaw.
absl::StatusOr<TriangleMesh> Simplifier::Simplify(float tolerance,
                                                  const std::function<absl::Status()>& keep_alive) const {
  Attempt attempt = Begin(tolerance);
  for (bool is_mended = true; is_mended; ++attempt.round) {
    KILN_RETURN_IF_ERROR(keep_alive());
    attempt.level = collapser_.Collapse(kCollapseShare * tolerance, attempt.limits);
    std::vector<Flaw> flaws = FindLosses(attempt);
    std::ranges::copy(FindAdditions(attempt), std::back_inserter(flaws));
    is_mended = Mend(std::move(flaws), attempt);
  }
  return foliage_ ? foliage_->Thin(attempt.level, tolerance) : std::move(attempt.level);
}

}  // namespace kiln::lods
