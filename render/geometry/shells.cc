#include "render/geometry/shells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

namespace kiln {
namespace {

// Numbers each distinct place, and returns how many there are. Seams that rounding has parted are closed.
uint32_t Weld(const Surface& surface, std::vector<std::vector<uint32_t>>& places) {
  const Box box = surface.Bounds();
  const double per_unit = 1e5 / std::max({box.size().x, box.size().y, box.size().z, 1e-30});
  std::map<std::array<int32_t, 3>, uint32_t> numbers;
  for (const Part& part : surface.parts) {
    std::vector<uint32_t>& of_part = places.emplace_back();
    for (const glm::vec3& position : part.positions) {
      // The odd offset keeps round coordinates away from the borders between cells.
      const glm::ivec3 cell((glm::dvec3(position) - box.low) * per_unit + 0.618);
      of_part.push_back(numbers.try_emplace({cell.x, cell.y, cell.z}, numbers.size()).first->second);
    }
  }
  return numbers.size();
}

uint32_t RootOf(std::vector<uint32_t>& parents, uint32_t place) {
  while (parents[place] != place) place = parents[place] = parents[parents[place]];
  return place;
}

}  // namespace

Shells FindShells(const Surface& surface) {
  Shells shells;
  std::vector<uint32_t> parents(Weld(surface, shells.of_vertex));
  std::iota(parents.begin(), parents.end(), 0);
  std::vector<std::pair<uint32_t, uint32_t>> edges;
  for (size_t part = 0; part < surface.parts.size(); ++part) {
    const std::vector<uint32_t>& indices = surface.parts[part].indices;
    for (size_t i = 0; i < indices.size(); ++i) {
      const uint32_t from = shells.of_vertex[part][indices[i]];
      const uint32_t to = shells.of_vertex[part][indices[i % 3 == 2 ? i - 2 : i + 1]];
      if (from != to) edges.emplace_back(std::minmax(from, to));
      const uint32_t root = RootOf(parents, to);
      parents[RootOf(parents, from)] = root;
    }
  }
  // In a closed shell, the triangles' edges pair up.
  std::sort(edges.begin(), edges.end());
  shells.closed.assign(parents.size(), true);
  for (size_t i = 0; i < edges.size();) {
    const bool paired = i + 1 < edges.size() && edges[i] == edges[i + 1];
    if (!paired) shells.closed[RootOf(parents, edges[i].first)] = false;
    i += paired ? 2 : 1;
  }
  for (std::vector<uint32_t>& of_part : shells.of_vertex) {
    for (uint32_t& place : of_part) place = RootOf(parents, place);
  }
  return shells;
}

}  // namespace kiln
