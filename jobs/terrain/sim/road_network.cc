#include "jobs/terrain/sim/road_network.h"

namespace kiln::terrain {
namespace {

// Two roads that overlap form a junction, unless one is higher by this share of its width.
constexpr float kOverpass = 0.3F;

}  // namespace

template <typename Visit>
void RoadNetwork::ForEachOverlap(glm::vec2 place, float radius, const Visit& visit) const {
  const glm::ivec2 square(place / reach_m_);
  for (int i = 0; i < 9; ++i) {
    const auto [first, last] = stretches_.equal_range({square.x + i % 3 - 1, square.y + i / 3 - 1});
    for (auto stretch = first; stretch != last; ++stretch) {
      const auto& [from, to, its_radius] = stretch->second;
      const float share = ShareAlong(from.place, to.place, place);
      const float distance = glm::distance(place, from.place + share * (to.place - from.place));
      // Stations may be further apart than roads are wide, and a crossing must still find one.
      if (distance < std::max(radius + its_radius, 0.6F * glm::distance(from.place, to.place)))
        visit(distance, Mix(from.z, to.z, share));
    }
  }
}

void RoadNetwork::Add(Line road) {
  for (const Segment& stretch : SegmentsOf({&road, 1}, [](const Station& at) { return at.width / 2; })) {
    const glm::ivec2 square(stretch.from.place / reach_m_);
    stretches_.emplace(std::pair(square.x, square.y), stretch);
  }
  roads_.push_back(std::move(road));
}

std::optional<float> RoadNetwork::LevelNear(glm::vec2 place, float radius) const {
  std::optional<float> nearest;
  float least = INFINITY;
  ForEachOverlap(place, radius, [&](float distance, float level) {
    if (distance < least) nearest = level;
    least = std::min(least, distance);
  });
  return nearest;
}

std::vector<Line> RoadNetwork::Finish() && {
  for (auto& [name, stations] : roads_) {
    for (size_t i = 1; i + 1 < stations.size(); ++i) {
      const Station& here = stations[i];
      // Its own slope does not count.
      const float grade =
          std::abs(stations[i + 1].z - here.z) / glm::distance(stations[i + 1].place, here.place);
      ForEachOverlap(here.place, here.width / 2, [&](float distance, float level) {
        if (here.z - level > kOverpass * here.width + grade * distance)
          stations[i - 1].is_bridge = stations[i].is_bridge = true;
      });
    }
  }
  return std::move(roads_);
}

}  // namespace kiln::terrain
