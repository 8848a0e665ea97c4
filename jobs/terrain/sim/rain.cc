// Rain comes in light rounds. In each, the map is cut into squares, and a square's droplets run on a copy of
// the ground that they can reach. The squares' changes are then added up, as integers. So all squares run at
// once, droplets cross borders freely, and a cell depends only on what is near it. The squares shift for each
// round, or their borders would show.
#include "jobs/terrain/sim/rain.h"

#include <mutex>
#include <vector>

namespace kiln::terrain {
namespace {

constexpr int kSmallestSquare = 160;
// A round has about kStepsPerRound droplet steps for each cell, and at least kLightestRound in all.
constexpr int64_t kStepsPerRound = 9;
constexpr int64_t kLightestRound = 100'000;
constexpr int kRowsPerLock = 8;

struct Shower {
  Rect area;
  int64_t droplets;
  Random random;
  DropletTally tally;
};

int SquareSide(const Rainfall& rain) { return std::max(kSmallestSquare, rain.lifetime); }

int64_t RoundsOf(const Rainfall& rain) {
  return 1 + rain.droplets * rain.lifetime / std::max(kStepsPerRound * rain.side * rain.side, kLightestRound);
}

// Returns how far the ground can affect a cell in this many rounds.
int ReachIn(int64_t rounds, const Rainfall& rain) {
  return static_cast<int>(
      std::min<int64_t>(rounds * (SquareSide(rain) + 2 * (rain.lifetime + Ground::kMargin)), rain.side));
}

// Returns one round's showers that touch `wanted`.
std::vector<Shower> LayShowers(const Rainfall& rain, int64_t round, const Rect& wanted) {
  const int64_t rounds = RoundsOf(rain);
  const int64_t droplets = rain.droplets * (round + 1) / rounds - rain.droplets * round / rounds;
  const Random random = rain.random.For(round);
  const int square = SquareSide(rain);
  const Rect map = Window::Whole(rain.side).area;
  std::vector<Shower> showers;
  int64_t covered = 0;
  int64_t dealt = 0;
  for (int top = -static_cast<int>(random.Second() * square); top < rain.side; top += square) {
    for (int left = -static_cast<int>(random.First() * square); left < rain.side; left += square) {
      const Rect area = Intersection({left, top, square, square}, map);
      covered += int64_t{area.width} * area.height;
      const int64_t share = std::llround(droplets * (1.0 * covered / (1.0 * rain.side * rain.side))) - dealt;
      if (Overlap(area, wanted)) showers.push_back({area, share, random.For(covered)});
      dealt += share;
    }
  }
  return showers;
}

// Runs one round, from `ground` into `next`, which must start as its copy.
class Round {
 public:
  Round(const DropletPass& pass, const Ground& ground, Grid<int32_t>& next, Grid<uint32_t>& flow)
      : pass_(pass),
        ground_(ground),
        next_(next),
        flow_(flow),
        locks_(CeilDivide(next.height, kRowsPerLock)) {}

  void Run(Shower& shower) {
    const Rect square = shower.area.Moved(-ground_.corner);
    const Rect part = Intersection(square.Grown(pass_.lifetime), {0, 0, ground_.width, ground_.height});
    const auto [x, y] = DropsOnLand(shower, square, part);
    if (x.empty()) return;
    Ground copy(ground_, part);
    Grid<uint32_t> flow(copy.units.size());
    shower.tally = RunDroplets(pass_, x, y, copy, flow);
    for (int first = 0; first < copy.units.height;) {
      const int lock = (part.y + first) / kRowsPerLock;
      const std::lock_guard guard(locks_[lock]);
      for (; first < copy.units.height && (part.y + first) / kRowsPerLock == lock; ++first)
        AddRow(copy, flow, part, first);
    }
  }

 private:
  // The places are in the cells of the copy of `part`.
  std::pair<std::vector<float>, std::vector<float>> DropsOnLand(const Shower& shower, const Rect& square,
                                                                const Rect& part) const {
    // A cell reaches half a width to each side of its vertex.
    const glm::vec2 corner = glm::vec2(square.corner() - part.corner() + Ground::kMargin) - 0.5F;
    std::vector<float> x(shower.droplets);
    std::vector<float> y(shower.droplets);
    size_t on_land = 0;
    for (int64_t i = 0; i < shower.droplets; ++i) {
      const Random random = shower.random.For(i);
      x[on_land] = corner.x + random.First() * static_cast<float>(square.width);
      y[on_land] = corner.y + random.Second() * static_cast<float>(square.height);
      on_land += ground_.units.at(part.x + static_cast<int>(x[on_land]),
                                  part.y + static_cast<int>(y[on_land])) > pass_.sea_level;
    }
    x.resize(on_land);
    y.resize(on_land);
    return {std::move(x), std::move(y)};
  }

  void AddRow(const Ground& copy, const Grid<uint32_t>& flow, const Rect& part, int y) {
    const int32_t* after = &copy.units.at(0, y);
    const int32_t* before = &ground_.units.at(part.x, part.y + y);
    const uint32_t* water = &flow.at(0, y);
    int32_t* __restrict heights = &next_.at(part.x, part.y + y);
    uint32_t* __restrict all_water = &flow_.at(part.x, part.y + y);
    for (int x = 0, end = part.width + 2 * Ground::kMargin; x < end; ++x) {
      heights[x] += after[x] - before[x];
      all_water[x] += water[x];
    }
  }

  const DropletPass& pass_;
  const Ground& ground_;
  Grid<int32_t>& next_;
  Grid<uint32_t>& flow_;
  std::vector<std::mutex> locks_;
};

}  // namespace

int Rainfall::Reach() const { return droplets == 0 ? 0 : ReachIn(RoundsOf(*this), *this); }

absl::StatusOr<DropletTally> Rain(const DropletPass& pass, const Rainfall& rainfall, const Rect& needed,
                                  Ground& ground, Grid<uint32_t>& flow, const ProgressCallback& on_progress) {
  // A long round reports its progress after each batch of showers.
  constexpr size_t kBatch = 2048;
  const int64_t rounds = rainfall.droplets == 0 ? 0 : RoundsOf(rainfall);
  Grid<int32_t> next = Blank<int32_t>(ground.units.width, ground.units.height);
  DropletTally total;
  for (int64_t number = 0; number < rounds; ++number) {
    ParallelFor(next.height, [&](int y) { std::copy_n(&ground.units.at(0, y), next.width, &next.at(0, y)); });
    const int margin = ReachIn(rounds - 1 - number, rainfall) + rainfall.lifetime + Ground::kMargin;
    std::vector<Shower> showers = LayShowers(rainfall, number, needed.Grown(margin));
    Round round(pass, ground, next, flow);
    for (size_t first = 0; first < showers.size(); first += kBatch) {
      const size_t end = std::min(first + kBatch, showers.size());
      ParallelFor(static_cast<int>(end - first), [&](int i) { round.Run(showers[first + i]); });
      KILN_RETURN_IF_ERROR(on_progress((number + 1.0 * end / showers.size()) / rounds));
    }
    for (const Shower& shower : showers) total += shower.tally;
    std::swap(ground.units, next);
  }
  return total;
}

}  // namespace kiln::terrain
