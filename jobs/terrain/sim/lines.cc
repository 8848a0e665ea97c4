#include "jobs/terrain/sim/lines.h"

namespace kiln::terrain {

float DistanceTo(const Polyline& line, glm::vec2 place) {
  float least = glm::dot(place - line.front(), place - line.front());
  for (size_t i = 1; i < line.size(); ++i) {
    const glm::vec2 away =
        place - line[i - 1] - ShareAlong(line[i - 1], line[i], place) * (line[i] - line[i - 1]);
    least = std::min(least, glm::dot(away, away));
  }
  return std::sqrt(least);
}

Polyline WithRoundCorners(Polyline line, int passes) {
  for (int pass = 0; pass < passes && line.size() > 2; ++pass) {
    Polyline cut = {line.front()};
    for (size_t i = 1; i + 1 < line.size(); ++i) {
      cut.push_back(0.75F * line[i] + 0.25F * line[i - 1]);
      cut.push_back(0.75F * line[i] + 0.25F * line[i + 1]);
    }
    cut.push_back(line.back());
    line = std::move(cut);
  }
  return line;
}

Polyline EvenlySpaced(const Polyline& line, float spacing) {
  std::vector<double> along = {0};
  for (size_t i = 1; i < line.size(); ++i)
    along.push_back(along.back() + glm::distance(line[i - 1], line[i]));
  const int steps = std::max(static_cast<int>(std::ceil(along.back() / spacing)), 1);
  Polyline even = {line.front()};
  for (int step = 1, i = 1; step < steps; ++step) {
    const double distance = along.back() * step / steps;
    while (along[i] < distance) ++i;
    const auto share = static_cast<float>((distance - along[i - 1]) / (along[i] - along[i - 1]));
    even.push_back(line[i - 1] + share * (line[i] - line[i - 1]));
  }
  even.push_back(line.back());
  return even;
}

}  // namespace kiln::terrain
