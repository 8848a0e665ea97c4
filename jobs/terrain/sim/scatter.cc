#include "jobs/terrain/sim/scatter.h"

#include "image/color.h"

namespace kiln::terrain {
namespace {

// A place keeps to this share of its square, so that no two touch.
constexpr double kJitter = 0.8;

// Returns whether the four vertices from `corner` are all dry and off the road.
bool IsFreeGround(const Patch& patch, glm::ivec2 corner) {
  for (int i = 0; i < 4; ++i) {
    const glm::ivec2 at = corner + glm::ivec2(i % 2, i / 2);
    if (!std::isinf(patch.water.at(at)) || (!patch.roads.cells.empty() && patch.roads.at(at) != 0))
      return false;
  }
  return true;
}

}  // namespace

std::vector<ScatterPoint> ScatterOver(const Scatter& entry, const RuleMapper& rules, const Site& site,
                                      const Patch& patch, const Rect& area) {
  const Gray8Image chances = rules.Map(entry.rule, entry.name);
  const double per_square = entry.spacing_m / site.cell_m;
  const glm::ivec2 first(glm::dvec2(area.corner()) / per_square);
  const glm::ivec2 last(glm::dvec2(area.corner() + area.size() - 1) / per_square);
  const Random random = Random(site.seed, entry.name).For(-1);
  std::vector<std::vector<ScatterPoint>> rows(last.y - first.y + 1);
  ParallelFor(static_cast<int>(rows.size()), [&](int row) {
    for (glm::ivec2 square(first.x, first.y + row); square.x <= last.x; ++square.x) {
      const Random own = random.For(square.y).For(square.x);
      const glm::dvec2 at =
          (glm::dvec2(square) + 0.5 + kJitter * (glm::dvec2(own.First(), own.Second()) - 0.5)) * per_square;
      // Tiles share their last vertices, but not their quads.
      const glm::ivec2 quad(at);
      if (!Overlap(Rect::At(quad, {1, 1}), Rect::At(area.corner(), area.size() - 1))) continue;
      const glm::ivec2 corner = quad - patch.window.area.corner();
      if (own.For(0).First() >= ShareOf(chances.at(corner)) || !IsFreeGround(patch, corner)) continue;
      const glm::vec2 within(at - glm::dvec2(quad));
      const auto along_row = [&](int y) {
        return Mix(patch.heights.at(corner.x, y), patch.heights.at(corner.x + 1, y), within.x);
      };
      rows[row].push_back({at * site.cell_m, Mix(along_row(corner.y), along_row(corner.y + 1), within.y),
                           own.For(1).First(), own.For(1).Second()});
    }
  });
  for (size_t row = 1; row < rows.size(); ++row)
    rows[0].insert(rows[0].end(), rows[row].begin(), rows[row].end());
  return std::move(rows[0]);
}

}  // namespace kiln::terrain
