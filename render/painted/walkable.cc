#include "render/painted/walkable.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <queue>

#include "render/painted/region.h"

namespace kiln::painted {
namespace {

constexpr double kFinestStep = 0.2;
constexpr double kMostCells = 2e6;
constexpr std::array<glm::ivec2, 8> kMoves = {
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};

}  // namespace

Walkable::Walkable(const Set& set) : corner_(set.town.terrain.corner) {
  const glm::dvec2 size = set.town.terrain.size;
  step_ = std::max(kFinestStep, std::sqrt(size.x * size.y / kMostCells));
  const glm::ivec2 cells = glm::ceil(size / step_);
  open_ = Gray8Image(cells.x, cells.y, set.town.walkways.empty() ? 1 : 0);
  for (const Walkway& walkway : set.town.walkways) Mark(walkway.region, 1e-6, 1);
  // The rim is eroded only after all are marked, so that walkways that just meet stay joined.
  open_ = GridOf(cells, [&](int x, int y) -> uint8_t {
    const auto leads_on = [&](glm::ivec2 move) { return IsOpen(glm::ivec2(x, y) + move); };
    return open_.at(x, y) != 0 && std::ranges::all_of(kMoves, leads_on) ? 1 : 0;
  });
  for (const Region& obstacle : set.town.obstacles) Mark(obstacle, 1.5 * step_, 0);
  for (const Proxy& proxy : set.proxies) {
    for (const Region& footprint : proxy.footprints) Mark(footprint, 1.5 * step_, 0);
  }
}

void Walkable::Mark(const Region& region, double margin, uint8_t value) {
  const auto [low, high] = BoundsOf(region);
  const glm::ivec2 first = glm::max(CellOf(low - margin), 0);
  const glm::ivec2 last = glm::min(CellOf(high + margin), open_.size() - 1);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      if (open_.at(x, y) != value && DistanceTo(region, MiddleOf({x, y})) <= margin) open_.at(x, y) = value;
    }
  }
}

glm::ivec2 Walkable::CellOf(const glm::dvec2& place) const {
  return glm::floor(glm::clamp((place - corner_) / step_, -1.0, kMostCells));
}

glm::dvec2 Walkable::MiddleOf(glm::ivec2 cell) const { return corner_ + (glm::dvec2(cell) + 0.5) * step_; }

std::optional<glm::dvec2> Walkable::NearestTo(const glm::dvec2& place) const {
  if (IsOpen(CellOf(place))) return place;
  std::optional<glm::dvec2> nearest;
  double least = INFINITY;
  for (int y = 0; y < open_.height; ++y) {
    for (int x = 0; x < open_.width; ++x) {
      const glm::dvec2 away = MiddleOf({x, y}) - place;
      if (open_.at(x, y) == 0 || glm::dot(away, away) >= least) continue;
      least = glm::dot(away, away);
      nearest = place + away;
    }
  }
  return nearest;
}

bool Walkable::IsStraight(const glm::dvec2& from, const glm::dvec2& to) const {
  const int steps = static_cast<int>(2 * glm::distance(from, to) / step_) + 1;
  for (int i = 1; i < steps; ++i) {
    if (!IsOpen(CellOf(glm::mix(from, to, 1.0 * i / steps)))) return false;
  }
  return true;
}

// Runs A* backwards from the end, so that each cell's move leads onwards.
std::vector<glm::dvec2> Walkable::Search(glm::ivec2 from, glm::ivec2 to) const {
  Grid<float> costs(open_.width, open_.height, INFINITY);
  Gray8Image moves(open_.size());
  using Entry = std::tuple<float, int, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  const auto estimate = [&](glm::ivec2 cell) {
    return costs.at(cell) + glm::distance(glm::vec2(cell), glm::vec2(from));
  };
  costs.at(to) = 0;
  for (queue.emplace(estimate(to), to.x, to.y); !queue.empty() && std::isinf(costs.at(from));) {
    const auto [expected, x, y] = queue.top();
    queue.pop();
    for (size_t i = 0; i < kMoves.size() && expected <= estimate({x, y}); ++i) {
      const glm::ivec2 next = glm::ivec2(x, y) - kMoves[i];
      const float cost = costs.at(x, y) + glm::length(glm::vec2(kMoves[i]));
      if (!IsOpen(next) || cost >= costs.at(next)) continue;
      costs.at(next) = cost;
      moves.at(next) = i;
      queue.emplace(estimate(next), next.x, next.y);
    }
  }
  std::vector<glm::dvec2> way;
  for (glm::ivec2 cell = from; cell != to && std::isfinite(costs.at(from));)
    way.push_back(MiddleOf(cell += kMoves[moves.at(cell)]));
  return way;
}

std::vector<glm::dvec2> Walkable::FindWay(const glm::dvec2& from, const glm::dvec2& to) const {
  if (IsStraight(from, to)) return {to};
  std::vector<glm::dvec2> cells = Search(CellOf(from), CellOf(to));
  if (cells.empty()) return {};
  cells.back() = to;
  // The path is pulled tight like a string, which leaves only its corners.
  std::vector<glm::dvec2> corners;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i + 1 == cells.size() || !IsStraight(corners.empty() ? from : corners.back(), cells[i + 1]))
      corners.push_back(cells[i]);
  }
  return corners;
}

}  // namespace kiln::painted
