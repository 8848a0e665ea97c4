#include "jobs/terrain/sim/drainage.h"

#include <array>
#include <compare>
#include <limits>
#include <numeric>
#include <utility>

namespace kiln::terrain {
namespace {

// Returns the index offsets of a cell's neighbours. The first four share an edge with it, the rest a corner.
std::array<int, 8> Neighbours(int side) {
  return {-1, 1, -side, side, -side - 1, -side + 1, side - 1, side + 1};
}

// Marks a pit until it has been given a way out.
constexpr int32_t kNowhere = -1;

// Returns random weights for slopes, from which each row and direction takes a stretch.
std::vector<float> DrawWeights(const Random& wander, int side) {
  constexpr int kStretches = 4096;
  std::vector<float> weights(side + kStretches);
  for (size_t i = 0; i < weights.size(); ++i) weights[i] = 0.1F + wander.For(static_cast<int64_t>(i)).First();
  return weights;
}

void FindReceivers(const Field& heights, float sea_level, const Random& wander,
                   std::vector<int32_t>& receiver) {
  const int side = heights.width;
  const std::array<int, 8> neighbours = Neighbours(side);
  const std::vector<float> weights = DrawWeights(wander, side);
  std::iota(receiver.begin(), receiver.end(), 0);
  ParallelFor(side - 2, [&](int row) {
    const int first = (row + 1) * side;
    const float* height = &heights.cells[first];
    int32_t* target = &receiver[first];
    std::vector<float> steepest(side);
    for (int x = 1, end = side - 1; x < end; ++x) {
      steepest[x] = height[x] > sea_level ? 0 : INFINITY;
      target[x] = height[x] > sea_level ? kNowhere : first + x;
    }
    for (int i = 0; i < 8; ++i) {
      const float* weight = &weights[wander.For(-1 - 8 * row - i).Bits() % (weights.size() - side)];
      // A diagonal counts for less than 1 / sqrt(2), since the weights alone favour diagonals. With 0.6,
      // valleys run equally in all directions.
      const float per_run = i < 4 ? 1 : 0.6F;
      for (int x = 1, end = side - 1, offset = neighbours[i]; x < end; ++x) {
        const float slope = (height[x] - height[x + offset]) * per_run * weight[x];
        const int32_t steeper = -static_cast<int32_t>(slope > steepest[x]);
        target[x] = ((first + x + offset) & steeper) | (target[x] & ~steeper);
        steepest[x] = std::max(slope, steepest[x]);
      }
    }
  });
}

// Joins basins to their neighbours until all reach an outlet. It finds the spanning tree of Cordonnier, Bovy
// and Braun, "A versatile, linear complexity algorithm for flow routing in topographies with depressions"
// (2019), by Boruvka's method: each round at least halves the number of pits.
class PitRouter {
 public:
  PitRouter(const Field& heights, std::vector<int32_t>& receiver)
      : heights_(heights), receiver_(receiver), basin_(receiver.size(), kUnknown) {}

  void Run() {
    for (int cell = 0; cell < std::ssize(receiver_); ++cell) {
      if (Label(cell) != kDrains) trapped_.push_back(cell);
    }
    while (!trapped_.empty()) {
      FindPasses();
      Spill();
      passes_.clear();
      for (const int cell : trapped_) basin_[cell] = kUnknown;
      std::erase_if(trapped_, [&](int cell) { return Label(cell) == kDrains; });
    }
  }

 private:
  static constexpr int32_t kUnknown = -2;
  static constexpr int32_t kDrains = -1;

  // Ties are broken by place, so that the basins on both sides of a pass rank it alike.
  struct Pass {
    auto operator<=>(const Pass&) const = default;  // NOLINT(modernize-use-nullptr): in generated code.

    float height = std::numeric_limits<float>::infinity();
    int32_t first = 0;
    int32_t second = 0;
  };

  // Returns the cell's basin: kDrains, or an index into passes_.
  int32_t Label(int cell) {
    int end = cell;
    while (basin_[end] == kUnknown && receiver_[end] != end && receiver_[end] != kNowhere) {
      end = receiver_[end];
    }
    if (basin_[end] == kUnknown) {
      basin_[end] = receiver_[end] == end ? kDrains : static_cast<int32_t>(passes_.size());
      if (receiver_[end] == kNowhere) passes_.emplace_back();
    }
    for (; cell != end; cell = receiver_[cell]) basin_[cell] = basin_[end];
    return basin_[end];
  }

  void FindPasses() {
    const std::array<int, 8> neighbours = Neighbours(heights_.width);
    for (const int cell : trapped_) {
      Pass& lowest = passes_[basin_[cell]];
      if (heights_.cells[cell] > lowest.height) continue;
      for (const int offset : neighbours) {
        const int other = cell + offset;
        if (basin_[other] == basin_[cell]) continue;
        lowest = std::min(lowest, Pass{std::max(heights_.cells[cell], heights_.cells[other]),
                                       std::min(cell, other), std::max(cell, other)});
      }
    }
  }

  // Turns round the path from each basin's pass down to its pit, and leads it over the pass.
  void Spill() {
    for (int basin = 0; basin < std::ssize(passes_); ++basin) {
      int inside = passes_[basin].first;
      int outside = passes_[basin].second;
      if (basin_[inside] != basin) std::swap(inside, outside);
      // Of two basins that would spill into each other, one waits for the next round.
      if (basin_[outside] > basin && passes_[basin_[outside]] == passes_[basin]) continue;
      while (inside != kNowhere) {
        const int next = std::exchange(receiver_[inside], outside);
        outside = std::exchange(inside, next);
      }
    }
  }

  const Field& heights_;
  std::vector<int32_t>& receiver_;
  std::vector<int32_t> basin_;
  // The cells that do not yet reach an outlet.
  std::vector<int32_t> trapped_;
  std::vector<Pass> passes_;
};

// Follows each stream down from its spring, as far as the first cell that still waits for another.
void Accumulate(Drainage& drainage) {
  constexpr uint8_t kDone = 0xFF;
  const std::vector<int32_t>& receiver = drainage.receiver;
  // An outlet is its own receiver, so it never stops waiting.
  std::vector<uint8_t> waiting(receiver.size());
  for (const int cell : receiver) ++waiting[cell];
  drainage.catchment.assign(receiver.size(), 1);
  drainage.order.clear();
  for (int spring = 0; spring < std::ssize(receiver); ++spring) {
    for (int cell = spring; waiting[cell] == 0; cell = receiver[cell]) {
      waiting[cell] = kDone;
      --waiting[receiver[cell]];
      drainage.catchment[receiver[cell]] += drainage.catchment[cell];
      drainage.order.push_back(cell);
    }
  }
}

}  // namespace

void Route(const Field& heights, float sea_level, const Random& wander, Drainage& drainage) {
  drainage.receiver.resize(heights.cells.size());
  FindReceivers(heights, sea_level, wander, drainage.receiver);
  PitRouter(heights, drainage.receiver).Run();
  Accumulate(drainage);
}

void CarveOutlets(const Drainage& drainage, float sea_level, float fall, Field& heights) {
  for (const int cell : drainage.order) {
    float& next = heights.cells[drainage.receiver[cell]];
    const float here = heights.cells[cell];
    // Near the sea the fall shrinks, so that the channel stays land.
    next = std::min(next, here - std::min(fall, (here - sea_level) * 0.02F));
  }
}

}  // namespace kiln::terrain
