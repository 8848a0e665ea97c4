#include "jobs/terrain/sim/field.h"

#include <vector>

namespace kiln::terrain {

Window Window::On(int other_side) const {
  const double step = (other_side - 1.0) / (side - 1);
  const int reach = 2 + static_cast<int>(step / 2);
  const glm::ivec2 low(glm::dvec2(area.corner()) * step);
  const glm::ivec2 high(glm::dvec2(area.corner() + area.size() - 1) * step);
  return Window{other_side, Rect::At(low, high - low + 2)}.Grown(reach);
}

std::pair<float, float> Extremes(const Field& field) {
  constexpr int kRows = 64;
  std::vector<float> lowest(CeilDivide(field.height, kRows));
  std::vector<float> highest = lowest;
  ParallelRuns(field.height, kRows, [&](int begin, int end) {
    // This works column by column, since a running minimum does not vectorise.
    std::vector<float> lows(field.width, field.at(0, begin));
    std::vector<float> highs = lows;
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < field.width; ++x) {
        const float value = field.at(x, y);
        lows[x] = value < lows[x] ? value : lows[x];
        highs[x] = value > highs[x] ? value : highs[x];
      }
    }
    lowest[begin / kRows] = std::ranges::min(lows);
    highest[begin / kRows] = std::ranges::max(highs);
  });
  return {std::ranges::min(lowest), std::ranges::max(highest)};
}

void Clamp(double low, double high, Field& field) {
  ForEachCell(field.width, field.height,
              [&field, floor = static_cast<float>(low), ceiling = static_cast<float>(high)](int x, int y) {
                field.at(x, y) = std::min(std::max(field.at(x, y), floor), ceiling);
              });
}

}  // namespace kiln::terrain
