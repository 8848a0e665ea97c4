// BleedColor uses the two passes of Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions"
// (2012).
#include "image/bleed.h"

#include <cstdlib>

#include "base/parallel.h"

namespace kiln {
namespace {

constexpr int16_t kNoRow = -1;

// Returns, for each texel, the row of the nearest kept texel in its column.
Grid<int16_t> NearestRows(const Image& picture, int least_kept) {
  Grid<int16_t> rows(picture.size());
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

// A stretch of a row whose nearest kept texel lies in `column`. It ends where the next span starts.
struct Span {
  int column;
  double from;
};

std::vector<Span> SpansIn(const Grid<int16_t>& rows, int y) {
  const auto cost = [&](int x) {
    const double rise = rows.at(x, y) - y;
    return rise * rise + static_cast<double>(x) * x;
  };
  std::vector<Span> spans;
  for (int x = 0; x < rows.width; ++x) {
    if (rows.at(x, y) == kNoRow) continue;
    double from = 0;
    for (; !spans.empty(); spans.pop_back(), from = 0) {
      from = (cost(x) - cost(spans.back().column)) / (2 * (x - spans.back().column));
      if (from > spans.back().from) break;
    }
    spans.push_back({x, from});
  }
  return spans;
}

}  // namespace

void BleedColor(Image& picture, int least_kept) {
  const Grid<int16_t> rows = NearestRows(picture, least_kept);
  ParallelFor(picture.height, [&](int y) {
    const std::vector<Span> spans = SpansIn(rows, y);
    size_t span = 0;
    for (int x = 0; x < picture.width && !spans.empty(); ++x) {
      while (span + 1 < spans.size() && spans[span + 1].from <= x) ++span;
      Rgba& texel = picture.at(x, y);
      if (texel.a >= least_kept) continue;
      const Rgba nearest = picture.at(spans[span].column, rows.at(spans[span].column, y));
      texel = {nearest.r, nearest.g, nearest.b, texel.a};
    }
  });
}

void PadEdges(Image& picture) {
  for (int y = 1; y < picture.height - 1; ++y) {
    for (int x = 1; x < picture.width - 1; ++x) {
      const Rgba color = picture.at(x, y);
      if (color.a == 0) continue;
      for (int i = 0; i < 9; ++i) {
        Rgba& neighbour = picture.at(x + i % 3 - 1, y + i / 3 - 1);
        if (neighbour.a == 0) neighbour = {color.r, color.g, color.b, 0};
      }
    }
  }
}

}  // namespace kiln
