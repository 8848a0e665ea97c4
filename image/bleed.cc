// The two passes of Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions" (2012).
#include "image/bleed.h"

#include <cstdlib>

#include "base/parallel.h"

namespace kiln {
namespace {

constexpr int16_t kNoRow = -1;

// For each texel, the row of the nearest kept texel of its column.
Grid<int16_t> NearestRows(const Image& picture, int least_kept) {
  Grid<int16_t> rows(picture.width, picture.height);
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      rows.at(x, y) = picture.at(x, y).a >= least_kept ? y : y > 0 ? rows.at(x, y - 1) : kNoRow;
    }
  }
  for (int y = picture.height - 2; y >= 0; --y) {
    for (int x = 0; x < picture.width; ++x) {
      const int16_t below = rows.at(x, y + 1);
      if (int16_t& own = rows.at(x, y); own == kNoRow || std::abs(below - y) < y - own) own = below;
    }
  }
  return rows;
}

// A column whose kept texel is the nearest from some place in a row, until the next one takes over.
struct Reign {
  int column;
  double from;
};

std::vector<Reign> ReignsIn(const Grid<int16_t>& rows, int y) {
  const auto cost = [&](int x) {
    const double rise = rows.at(x, y) - y;
    return rise * rise + static_cast<double>(x) * x;
  };
  std::vector<Reign> reigns;
  for (int x = 0; x < rows.width; ++x) {
    if (rows.at(x, y) == kNoRow) continue;
    double from = 0;
    for (; !reigns.empty(); reigns.pop_back(), from = 0) {
      from = (cost(x) - cost(reigns.back().column)) / (2 * (x - reigns.back().column));
      if (from > reigns.back().from) break;
    }
    reigns.push_back({x, from});
  }
  return reigns;
}

}  // namespace

void BleedColor(Image& picture, int least_kept) {
  const Grid<int16_t> rows = NearestRows(picture, least_kept);
  ParallelFor(picture.height, [&](int y) {
    const std::vector<Reign> reigns = ReignsIn(rows, y);
    size_t reign = 0;
    for (int x = 0; x < picture.width && !reigns.empty(); ++x) {
      while (reign + 1 < reigns.size() && reigns[reign + 1].from <= x) ++reign;
      Rgba& texel = picture.at(x, y);
      if (texel.a >= least_kept) continue;
      const Rgba nearest = picture.at(reigns[reign].column, rows.at(reigns[reign].column, y));
      texel = {nearest.r, nearest.g, nearest.b, texel.a};
    }
  });
}

}  // namespace kiln
