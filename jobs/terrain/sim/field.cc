#include "jobs/terrain/sim/field.h"

#include <vector>

namespace kiln::terrain {

std::pair<float, float> Extremes(const Field& field) {
  // This works column by column, since a running minimum does not vectorise.
  std::vector<float> lows(field.width, field.cells[0]);
  std::vector<float> highs = lows;
  for (int y = 0; y < field.height; ++y) {
    for (int x = 0; x < field.width; ++x) {
      const float value = field.at(x, y);
      lows[x] = value < lows[x] ? value : lows[x];
      highs[x] = value > highs[x] ? value : highs[x];
    }
  }
  return {*std::min_element(lows.begin(), lows.end()), *std::max_element(highs.begin(), highs.end())};
}

void Clamp(double low, double high, Field& field) {
  ForEachCell(field.width,
              [&field, floor = static_cast<float>(low), ceiling = static_cast<float>(high)](int x, int y) {
                field.at(x, y) = std::min(std::max(field.at(x, y), floor), ceiling);
              });
}

}  // namespace kiln::terrain
