// The lines of rivers and roads, in metres east and south of the map's north-west corner.
#pragma once

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <span>
#include <string>
#include <vector>

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

using Polyline = std::vector<glm::vec2>;

struct Station {
  glm::vec2 place{0};
  // The elevation of the water's or the road's surface.
  float z = 0;
  float width = 0;
  // How far a river's bed lies below that, or the depth of a road's cutting or embankment.
  float depth = 0;
  // Whether a bridge leads from here to the next station.
  bool is_bridge = false;
};

struct Line {
  std::string name;
  std::vector<Station> stations;
};

// The stretch between two stations, and how far from it cells are affected.
struct Segment {
  // Returns how steeply it falls, as rise over run.
  float Fall() const { return (from.z - to.z) / std::max(glm::distance(from.place, to.place), 1e-3F); }

  Station from;
  Station to;
  float reach;
};

// Where a cell lies beside a segment: its distance, and the segment's values at the nearest point.
struct Beside {
  float distance;
  float z;
  float width;
  float depth;
};

// Returns how far along a segment its nearest point to `place` is, from 0 to 1.
inline float ShareAlong(glm::vec2 from, glm::vec2 to, glm::vec2 place) {
  return Saturate(glm::dot(place - from, to - from) / std::max(glm::dot(to - from, to - from), 1e-12F));
}

float DistanceTo(const Polyline& line, glm::vec2 place);
// Cuts the corners off a line, and keeps its ends (Chaikin's method).
Polyline WithRoundCorners(Polyline line, int passes);
// Returns points at equal steps of at most `spacing` along a line, from end to end.
Polyline EvenlySpaced(const Polyline& line, float spacing);

// Blurs all but the first and last values.
template <typename Value>
void BlurAlong(std::span<Value> values, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    Value before = values[0];
    for (size_t i = 1; i + 1 < values.size(); ++i)
      values[i] = 0.25F * (std::exchange(before, values[i]) + values[i + 1]) + 0.5F * values[i];
  }
}

// Returns every segment of the lines, with `reach_of(station)` of the end for which that is greater.
template <typename ReachOf>
std::vector<Segment> SegmentsOf(std::span<const Line> lines, const ReachOf& reach_of) {
  std::vector<Segment> segments;
  for (const auto& [name, stations] : lines) {
    for (size_t i = 1; i < stations.size(); ++i)
      segments.push_back(
          {stations[i - 1], stations[i], std::max(reach_of(stations[i - 1]), reach_of(stations[i]))});
  }
  return segments;
}

// Calls `visit(x, y, beside, segment)` for the window's cells within each segment's reach, on all threads. A
// cell gets its segments in their order.
template <typename Visit>
void ForEachBeside(std::span<const Segment> segments, const Window& window, float cell_m,
                   const Visit& visit) {
  constexpr int kRows = 16;
  const Rect& area = window.area;
  std::vector<std::vector<std::pair<const Segment*, Rect>>> bands(CeilDivide(area.height, kRows));
  for (const Segment& segment : segments) {
    const auto cell_of = [&](glm::vec2 place) {
      return glm::ivec2(glm::clamp(place / cell_m, 0.0F, 1.0F * window.side));
    };
    const glm::ivec2 low = cell_of(glm::min(segment.from.place, segment.to.place) - segment.reach);
    const glm::ivec2 high = cell_of(glm::max(segment.from.place, segment.to.place) + segment.reach);
    const Rect box = Intersection(Rect::At(low, high - low + 1), area).Moved(-area.corner());
    for (int band = box.y / kRows; box.width > 0 && box.height > 0 && band * kRows < box.bottom(); ++band)
      bands[band].emplace_back(&segment, Intersection(box, {0, band * kRows, area.width, kRows}));
  }
  ParallelFor(static_cast<int>(bands.size()), [&](int band) {
    for (const auto& [segment, box] : bands[band]) {
      const auto& [from, to, reach] = *segment;
      for (int y = box.y; y < box.bottom(); ++y) {
        for (int x = box.x; x < box.right(); ++x) {
          const glm::vec2 place = glm::vec2(area.x + x, area.y + y) * cell_m;
          const float t = ShareAlong(from.place, to.place, place);
          const float distance = glm::length(place - from.place - t * (to.place - from.place));
          if (distance > reach) continue;
          visit(x, y,
                Beside{distance, Mix(from.z, to.z, t), Mix(from.width, to.width, t),
                       Mix(from.depth, to.depth, t)},
                *segment);
        }
      }
    }
  });
}

}  // namespace kiln::terrain
