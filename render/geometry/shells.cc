#include "render/geometry/shells.h"

#include <absl/container/flat_hash_map.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace kiln {
namespace {

// Numbers each distinct place, and returns how many there are. Seams that rounding has parted are closed.
uint32_t Weld(const Surface& surface, std::vector<std::vector<uint32_t>>& places) {
  const Box box = surface.Bounds();
  const double per_unit = 1e5 / std::max({box.size().x, box.size().y, box.size().z, 1e-30});
  absl::flat_hash_map<std::array<int32_t, 3>, uint32_t> numbers;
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

// A directed edge between two welded places.
using ShellEdge = std::pair<uint32_t, uint32_t>;

// A surface's vertices welded into places, and those grouped into shells.
struct Connectivity {
  // It is indexed by part, and then by vertex.
  std::vector<std::vector<uint32_t>> shell_of_vertex;
  std::vector<uint32_t> shell_of_place;
  uint32_t shell_count = 0;
  // Each triangle gives three edges, in its winding order.
  std::vector<ShellEdge> edges;
};

Connectivity Connect(const Surface& surface) {
  Connectivity found;
  std::vector<std::vector<uint32_t>> place_of_vertex;
  std::vector<uint32_t> parents(Weld(surface, place_of_vertex));
  std::iota(parents.begin(), parents.end(), 0);
  for (size_t part = 0; part < surface.parts.size(); ++part) {
    const std::vector<uint32_t>& indices = surface.parts[part].indices;
    for (size_t i = 0; i < indices.size(); ++i) {
      const uint32_t from = place_of_vertex[part][indices[i]];
      const uint32_t to = place_of_vertex[part][indices[i % 3 == 2 ? i - 2 : i + 1]];
      if (from != to) found.edges.emplace_back(from, to);
      const uint32_t root = RootOf(parents, to);
      parents[RootOf(parents, from)] = root;
    }
  }
  found.shell_of_place.resize(parents.size());
  for (uint32_t place = 0; place < parents.size(); ++place) {
    if (parents[place] == place) found.shell_of_place[place] = found.shell_count++;
  }
  for (uint32_t place = 0; place < parents.size(); ++place) {
    found.shell_of_place[place] = found.shell_of_place[RootOf(parents, place)];
  }
  for (const std::vector<uint32_t>& places : place_of_vertex)
    found.shell_of_vertex.push_back(Gather(found.shell_of_place, places));
  return found;
}

void MeasureTriangles(const Surface& surface, ShellShapes& shells) {
  // Rounding leaves a trace of volume between the two faces of a card, which must not count as negative.
  constexpr double kBias = 1e-6;
  const Box all = surface.Bounds();
  const glm::dvec3 middle = all.low + all.size() / 2.0;
  for (size_t index = 0; index < surface.parts.size(); ++index) {
    const Part& part = surface.parts[index];
    for (size_t first = 0; first < part.indices.size(); first += 3) {
      ShellShape& shape = shells.shapes[shells.of_vertex[index][part.indices[first]]];
      const auto corner = [&](size_t i) { return glm::dvec3(part.positions[part.indices[first + i]]); };
      for (size_t i = 0; i < 3; ++i) shape.bounds.Include(corner(i));
      const double volume =
          glm::dot(corner(0) - middle, glm::cross(corner(1) - middle, corner(2) - middle)) / 6;
      shape.volume += volume + kBias * std::abs(volume);
    }
  }
}

}  // namespace

Shells FindShells(const Surface& surface) {
  Connectivity connectivity = Connect(surface);
  std::vector<ShellEdge>& edges = connectivity.edges;
  for (auto& [from, to] : edges) {
    if (from > to) std::swap(from, to);
  }
  // In a closed shell, the triangles' edges pair up.
  std::ranges::sort(edges);
  Shells shells{std::move(connectivity.shell_of_vertex), std::vector(connectivity.shell_count, true)};
  for (size_t i = 0; i < edges.size();) {
    const bool paired = i + 1 < edges.size() && edges[i] == edges[i + 1];
    if (!paired) shells.closed[connectivity.shell_of_place[edges[i].first]] = false;
    i += paired ? 2 : 1;
  }
  return shells;
}

ShellShapes MeasureShells(const Surface& surface) {
  Connectivity connectivity = Connect(surface);
  ShellShapes shells{std::move(connectivity.shell_of_vertex),
                     std::vector<ShellShape>(connectivity.shell_count)};
  MeasureTriangles(surface, shells);
  for (ShellShape& shape : shells.shapes) shape.inside_out = shape.volume < 0;
  const auto shape_at = [&](uint32_t place) -> ShellShape& {
    return shells.shapes[connectivity.shell_of_place[place]];
  };
  // In a closed shell that is wound one way, each edge is followed as often in each direction.
  absl::flat_hash_map<ShellEdge, int> balances;
  for (const auto& [from, to] : connectivity.edges) {
    if (shape_at(from).inside_out) balances[ShellEdge(std::minmax(from, to))] += from < to ? 1 : -1;
  }
  for (const auto& [edge, balance] : balances) {
    if (balance != 0) shape_at(edge.first).inside_out = false;
  }
  return shells;
}

}  // namespace kiln
