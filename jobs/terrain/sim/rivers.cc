#include "jobs/terrain/sim/rivers.h"

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <vector>

#include "jobs/terrain/sim/drainage.h"
#include "jobs/terrain/sim/portable_math.h"
#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {
namespace {

constexpr int kRoutingSide = 1024;
// The share of the map that a river drains where it first shows.
constexpr float kSpringShare = 1.0F / 2000;
// A river's half width there, as a share of the map's side.
constexpr float kSpringRadius = 1.0F / 6500;

// A cell of the routing grid that a river runs through.
struct Point {
  int cell;
  // Its position, in cells of the full map.
  glm::vec2 place;
  // Its catchment, as a multiple of a spring's.
  float size;
  // The indices of the next point downstream, and of the largest point that feeds this one, or -1.
  int down = -1;
  int up = -1;
};

// Returns the rivers' points, upstream first.
std::vector<Point> FindPoints(const Drainage& drainage, int side, float spacing) {
  const float spring = std::max(kSpringShare * static_cast<float>(side * side), 20.0F);
  std::vector<Point> points;
  std::vector<int> index(drainage.receiver.size(), -1);
  const auto point_at = [&](int cell) {
    if (index[cell] >= 0) return index[cell];
    points.push_back({cell, (glm::vec2(cell % side, cell / side) + 0.5F) * spacing - 0.5F,
                      static_cast<float>(drainage.catchment[cell]) / spring});
    return index[cell] = static_cast<int>(points.size()) - 1;
  };
  for (const int cell : drainage.order) {
    if (static_cast<float>(drainage.catchment[cell]) < spring) continue;
    const int here = point_at(cell);
    const int down = point_at(drainage.receiver[cell]);
    points[here].down = down;
    if (points[down].up < 0 || points[points[down].up].size < points[here].size) points[down].up = here;
  }
  return points;
}

// Turns steps between cells into curves.
void Relax(std::vector<Point>& points) {
  for (int pass = 0; pass < 3; ++pass) {
    for (Point& point : points) {
      if (point.up < 0 || point.down < 0) continue;
      point.place = 0.5F * point.place + 0.25F * (points[point.up].place + points[point.down].place);
    }
  }
}

// Draws a line with round ends and soft edges. One too thin to fill a cell is faint instead.
void Stroke(glm::vec2 from, glm::vec2 to, float radius, float opacity, Gray8Image& rivers) {
  const glm::ivec2 low = glm::max(glm::ivec2(glm::min(from, to) - radius - 1.0F), 0);
  const glm::ivec2 high = glm::min(glm::ivec2(glm::max(from, to) + radius + 2.0F), rivers.width);
  const glm::vec2 along = to - from;
  const float strength = 255 * opacity * std::min(0.35F + 1.3F * radius, 1.0F);
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      const glm::vec2 offset = glm::vec2(x, y) - from;
      const float share = Saturate(glm::dot(offset, along) / std::max(glm::dot(along, along), 1e-6F));
      const float cover = Saturate(std::max(radius, 0.5F) + 0.5F - glm::distance(offset, along * share));
      rivers.at(x, y) = std::max(rivers.at(x, y), static_cast<uint8_t>(cover * strength));
    }
  }
}

}  // namespace

Gray8Image TraceRivers(const Site& site, const Field& heights) {
  const int side = std::min(site.side, kRoutingSide);
  const Field routed = Resample(heights, side, Filter::kBox);
  Drainage drainage;
  // Water is routed right to the map's edge, or a river would end in the first pond behind the beach.
  Route(routed, -INFINITY, Random(site.seed, "rivers"), drainage);
  std::vector<Point> points =
      FindPoints(drainage, side, static_cast<float>(site.side) / static_cast<float>(side));
  Relax(points);

  Gray8Image rivers(site.side, site.side);
  const auto dead_level = static_cast<float>(1e-5 * site.cell_m);
  for (const Point& point : points) {
    if (point.down < 0 || routed.cells[point.cell] <= site.sea_level_m) continue;
    // Across a lake or a levelled pad, the route is an accident.
    if (std::abs(routed.cells[point.cell] - routed.cells[points[point.down].cell]) < dead_level) continue;
    const float radius =
        std::max(kSpringRadius * static_cast<float>(site.side), 0.2F) * Power(point.size, 0.35F);
    Stroke(point.place, points[point.down].place, radius, Ramp(0.7F, 2, point.size), rivers);
  }
  return rivers;
}

}  // namespace kiln::terrain
