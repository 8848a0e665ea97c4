#include "jobs/terrain/sim/drainage.h"

#include <compare>
#include <limits>
#include <utility>

namespace kiln::terrain {
namespace {

// The heading of a pit, until it has been given a way out.
constexpr uint8_t kPit = Drainage::kOutlet + 1;

// Returns random weights for slopes, from which each row and direction takes a stretch.
std::vector<float> DrawWeights(const Random& wander, int side) {
  constexpr int kStretches = 4096;
  std::vector<float> weights(side + kStretches);
  for (size_t i = 0; i < weights.size(); ++i) weights[i] = 0.1F + wander.For(static_cast<int64_t>(i)).First();
  return weights;
}

// Points each cell down its steepest slope, and returns the pits, which have no lower neighbour.
std::vector<int> FindHeadings(const Field& heights, float sea_level, const Random& wander,
                              const Gray8Image& outlets, Drainage& drainage) {
  const int side = heights.width;
  const std::vector<float> weights = DrawWeights(wander, side);
  std::vector<std::vector<int>> pits(side);
  ParallelFor(side - 2, [&](int row) {
    const int y = row + 1;
    const float* height = &heights.at(0, y);
    std::vector<float> steepest(side);
    std::vector<int32_t> best(side, kPit);
    for (int i = 0; i < Drainage::kOutlet; ++i) {
      const float* weight = &weights[wander.For(-1 - 8 * row - i).Bits() % (weights.size() - side)];
      // A diagonal counts for less than 1 / sqrt(2), since the weights alone favour diagonals. With 0.6,
      // valleys run equally in all directions.
      const float per_run = i < 4 ? 1 : 0.6F;
      for (int x = 1, end = side - 1, offset = drainage.offsets[i]; x < end; ++x) {
        const float slope = (height[x] - height[x + offset]) * per_run * weight[x];
        const int32_t steeper = -static_cast<int32_t>(slope > steepest[x]);
        best[x] = (i & steeper) | (best[x] & ~steeper);
        steepest[x] = std::max(slope, steepest[x]);
      }
    }
    uint8_t* __restrict heading = &drainage.headings.at(0, y);
    for (int x = 1, end = side - 1; x < end; ++x)
      heading[x] = height[x] > sea_level ? best[x] : Drainage::kOutlet;
    for (int x = 1; x < side - 1 && !outlets.cells.empty(); ++x) {
      if (outlets.at(x, y) != 0) heading[x] = Drainage::kOutlet;
    }
    for (int x = 1; x < side - 1; ++x) {
      if (heading[x] == kPit) pits[y].push_back(y * side + x);
    }
    std::fill_n(&drainage.basins.at(0, y), side, -1);
  });
  for (int y = 1; y < side; ++y) pits[0].insert(pits[0].end(), pits[y].begin(), pits[y].end());
  return std::move(pits[0]);
}

// Joins basins to their neighbours until all reach an outlet. It finds the spanning tree of Cordonnier, Bovy
// and Braun, "A versatile, linear complexity algorithm for flow routing in topographies with depressions"
// (2019), by Boruvka's method: each round at least halves the number of pits, and takes all basins at once.
class PitRouter {
 public:
  PitRouter(const Field& heights, Drainage& drainage)
      : heights_(heights.cells),
        offsets_(drainage.offsets),
        headings_(drainage.headings.cells),
        labels_(drainage.basins.cells) {}

  void Run(std::vector<int> pits) {
    while (!pits.empty()) {
      const int count = static_cast<int>(pits.size());
      cells_.assign(count, {});
      passes_.assign(count, {});
      ParallelFor(count, [&](int basin) { Label(basin, pits[basin]); });
      ParallelFor(count, [&](int basin) { FindPass(basin); });
      ParallelFor(count, [&](int basin) { Spill(basin); });
      std::erase_if(pits, [&](int pit) { return headings_[pit] != kPit; });
      first_label_ += count;
    }
  }

 private:
  // Ties are broken by place, so that the basins on both sides of a pass rank it alike.
  struct Pass {
    auto operator<=>(const Pass&) const = default;  // NOLINT(modernize-use-nullptr): in generated code.

    float height = std::numeric_limits<float>::infinity();
    int32_t first = 0;
    int32_t second = 0;
  };

  // It is negative for a cell that reaches an outlet.
  int BasinOf(int cell) const { return labels_[cell] - first_label_; }

  void Label(int basin, int pit) {
    std::vector<int>& cells = cells_[basin] = {pit};
    for (size_t next = 0; next < cells.size(); ++next) {
      const int cell = cells[next];
      labels_[cell] = first_label_ + basin;
      for (int i = 0; i < Drainage::kOutlet; ++i) {
        if (headings_[cell + offsets_[i]] == (i ^ 1)) cells.push_back(cell + offsets_[i]);
      }
    }
  }

  void FindPass(int basin) {
    Pass lowest;
    for (const int cell : cells_[basin]) {
      for (int i = 0; i < Drainage::kOutlet && heights_[cell] <= lowest.height; ++i) {
        const int other = cell + offsets_[i];
        if (BasinOf(other) == basin) continue;
        lowest = std::min(lowest, Pass{std::max(heights_[cell], heights_[other]), std::min(cell, other),
                                       std::max(cell, other)});
      }
    }
    passes_[basin] = lowest;
  }

  // Turns round the path from a basin's pass down to its pit, and leads it over the pass.
  void Spill(int basin) {
    int inside = passes_[basin].first;
    int outside = passes_[basin].second;
    if (BasinOf(inside) != basin) std::swap(inside, outside);
    // Of two basins that would spill into each other, one waits for the next round.
    if (BasinOf(outside) > basin && passes_[BasinOf(outside)] == passes_[basin]) return;
    auto heading = static_cast<uint8_t>(std::ranges::find(offsets_, outside - inside) - offsets_.begin());
    while ((heading = std::exchange(headings_[inside], heading)) != kPit) {
      inside += offsets_[heading];
      heading ^= 1;
    }
  }

  const std::vector<float>& heights_;
  std::array<int, Drainage::kOutlet + 1> offsets_;
  std::vector<uint8_t>& headings_;
  std::vector<int32_t>& labels_;
  // Each round's labels start after the last round's, so that none need be cleared.
  int first_label_ = 0;
  std::vector<std::vector<int>> cells_;
  std::vector<Pass> passes_;
};

void FindDonors(Drainage& drainage) {
  const int side = drainage.headings.width;
  const int count = side * side;
  ParallelRuns(count, 8 * side, [&](int begin, int end) {
    uint8_t* __restrict donors = drainage.donors.cells.data();
    const uint8_t* headings = drainage.headings.cells.data();
    std::fill(donors + begin, donors + end, 0);
    // An offset that wraps round a row lands on the map's edge, which drains to nothing.
    for (int i = 0; i < Drainage::kOutlet; ++i) {
      const int offset = drainage.offsets[i];
      const auto bit = static_cast<uint8_t>(1 << i);
      const auto towards = static_cast<uint8_t>(i ^ 1);
      for (int cell = std::max(begin, -offset), last = std::min(end, count - offset); cell < last; ++cell)
        donors[cell] |= headings[cell + offset] == towards ? bit : 0;
    }
  });
}

}  // namespace

void Route(const Field& heights, float sea_level, const Random& wander, Drainage& drainage,
           const Watershed& watershed) {
  const int side = heights.width;
  if (drainage.headings.width != side) {
    drainage = {{-1, 1, -side, side, -side - 1, side + 1, -side + 1, side - 1, 0},
                Gray8Image(side, side, Drainage::kOutlet),
                Gray8Image(side, side),
                Blank<float>(side, side),
                Tabulate(side, [](int, int) { return -1; })};
  }
  PitRouter(heights, drainage).Run(FindHeadings(heights, sea_level, wander, watershed.outlets, drainage));
  FindDonors(drainage);
  const float* rain = watershed.rain.cells.empty() ? nullptr : watershed.rain.cells.data();
  drainage.Downstream([&drainage, rain, catchment = drainage.catchment.cells.data()](int cell) {
    float sum = rain != nullptr ? rain[cell] : 1;
    drainage.ForEachDonor(cell, [&](int donor) { sum += catchment[donor]; });
    catchment[cell] = sum;
  });
}

void CarveOutlets(const Drainage& drainage, float sea_level, float fall, Field& heights) {
  const int last = heights.width - 1;
  drainage.Downstream([&, cells = heights.cells.data()](int cell) {
    if (drainage.donors.cells[cell] == 0) return;
    if (drainage.IsOutlet(cell) && cell % heights.width % last != 0 && cell / heights.width % last != 0)
      return;
    drainage.ForEachDonor(cell, [&](int donor) {
      // Near the sea the fall shrinks, so that the channel stays land.
      cells[cell] = std::min(cells[cell], cells[donor] - std::min(fall, (cells[donor] - sea_level) * 0.02F));
    });
  });
}

Field Brim(const Drainage& drainage, const Field& heights) {
  Field brim = heights;
  drainage.Upstream(
      [&](int cell) { brim.cells[cell] = std::max(brim.cells[cell], brim.cells[drainage.Receiver(cell)]); });
  return brim;
}

}  // namespace kiln::terrain
