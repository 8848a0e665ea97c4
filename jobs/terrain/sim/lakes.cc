#include "jobs/terrain/sim/lakes.h"

#include <algorithm>
#include <set>

namespace kiln::terrain {
namespace {

// A smaller hollow is only a puddle, which any river cuts through. A small map's limit of depth is less.
constexpr float kShallowestLakeM = 2;
constexpr size_t kLeastLakeCells = 24;

}  // namespace

std::vector<Lake> FindLakes(const Field& heights, const Drainage& drainage, float cell_m) {
  const float shallowest = std::min(kShallowestLakeM, cell_m * static_cast<float>(heights.width) / 2000);
  Field brim = Brim(drainage, heights);
  std::vector<Lake> lakes;
  for (int deep = 0; deep < std::ssize(heights.cells); ++deep) {
    if (brim.cells[deep] - heights.cells[deep] < shallowest) continue;
    Lake lake{.level_m = std::exchange(brim.cells[deep], -INFINITY), .cells = {deep}};
    for (size_t next = 0; next < lake.cells.size(); ++next) {
      for (int i = 0; i < Drainage::kOutlet; ++i) {
        const int cell = lake.cells[next] + drainage.offsets[i];
        if (brim.cells[cell] != lake.level_m || heights.cells[cell] >= lake.level_m) continue;
        brim.cells[cell] = -INFINITY;
        lake.cells.push_back(cell);
      }
    }
    if (lake.cells.size() < kLeastLakeCells) continue;
    TraceShore(heights, cell_m, lake);
    lakes.push_back(std::move(lake));
  }
  return lakes;
}

std::vector<std::vector<int>> ConnectedPieces(std::span<const int> cells, int side) {
  std::set<int> left(cells.begin(), cells.end());
  std::vector<std::vector<int>> pieces;
  while (!left.empty()) {
    std::vector<int>& piece = pieces.emplace_back(1, left.extract(left.begin()).value());
    for (size_t next = 0; next < piece.size(); ++next) {
      for (int i = 0; i < 9; ++i) {
        const int x = piece[next] % side + i % 3 - 1;
        const int cell = (piece[next] / side + i / 3 - 1) * side + x;
        if (x >= 0 && x < side && left.erase(cell) > 0) piece.push_back(cell);
      }
    }
  }
  std::ranges::stable_sort(pieces, std::greater(),
                           [](const std::vector<int>& piece) { return piece.size(); });
  return pieces;
}

// It walks round with a hand on the shore, from the lake's first cell, and notes where the ground crosses the
// lake's level between each wet cell and its dry neighbour.
void TraceShore(const Field& heights, float cell_m, Lake& lake) {
  std::ranges::sort(lake.cells);
  const auto is_wet = [&](glm::ivec2 at) {
    return heights.Contains(at) && std::ranges::binary_search(lake.cells, at.y * heights.width + at.x);
  };
  const glm::ivec2 start(lake.cells[0] % heights.width, lake.cells[0] / heights.width);
  constexpr glm::ivec2 kNorth(0, -1);
  glm::ivec2 wet = start;
  glm::ivec2 out = kNorth;
  do {
    const float depth = lake.level_m - heights.at(wet);
    const float bank =
        heights.Contains(wet + out) ? std::max(heights.at(wet + out) - lake.level_m, 0.0F) : INFINITY;
    lake.outline.push_back((glm::vec2(wet) + glm::vec2(out) * Saturate(depth / (depth + bank + 1e-9F))) *
                           cell_m);
    const glm::ivec2 ahead(-out.y, out.x);
    if (is_wet(wet + ahead + out)) {
      wet += ahead + out;
      out = -ahead;
    } else if (is_wet(wet + ahead)) {
      wet += ahead;
    } else {
      out = ahead;
    }
  } while (wet != start || out != kNorth);
  const auto repeats = std::ranges::unique(lake.outline);
  lake.outline.erase(repeats.begin(), repeats.end());
}

}  // namespace kiln::terrain
