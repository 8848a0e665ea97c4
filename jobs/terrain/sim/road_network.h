#pragma once

#include <map>
#include <optional>

#include "jobs/terrain/sim/lines.h"

namespace kiln::terrain {

// The roads so far, and where they meet.
class RoadNetwork {
 public:
  // `reach_m` must be at least the widest road's width plus the longest step between stations.
  explicit RoadNetwork(float reach_m) : reach_m_(reach_m) {}

  void Add(Line road);
  // Returns the level of the nearest road, if a road of this radius would overlap it here.
  std::optional<float> LevelNear(glm::vec2 place, float radius) const;
  // Returns the roads, with a bridge wherever one passes over another or over itself.
  std::vector<Line> Finish() &&;

 private:
  // Calls `visit(distance, level)` for each stretch that a road of this radius would overlap here.
  template <typename Visit>
  void ForEachOverlap(glm::vec2 place, float radius, const Visit& visit) const;

  float reach_m_;
  std::vector<Line> roads_;
  // Each stretch, by the square of side `reach_m_` in which it starts.
  std::multimap<std::pair<int, int>, Segment> stretches_;
};

}  // namespace kiln::terrain
