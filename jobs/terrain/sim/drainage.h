#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <vector>

#include "jobs/terrain/sim/field.h"
#include "jobs/terrain/sim/random.h"

namespace kiln::terrain {

// The paths that water takes over a square field, whose cells are known by their indices. The sea and the
// map's edge are outlets. Every other cell has a path to one, which leaves a depression over its lowest pass
// and so may climb.
struct Drainage {
  // The headings below this are those of the neighbours. The first four share an edge with a cell, and
  // `heading ^ 1` is the opposite one.
  static constexpr uint8_t kOutlet = 8;

  bool IsOutlet(int cell) const { return headings.cells[cell] == kOutlet; }
  // Returns the neighbour that a cell drains to. An outlet drains to itself.
  int Receiver(int cell) const { return cell + offsets[headings.cells[cell]]; }
  template <typename Visit>
  void ForEachDonor(int cell, const Visit& visit) const {
    for (unsigned bits = donors.cells[cell]; bits != 0; bits &= bits - 1)
      visit(cell + offsets[std::countr_zero(bits)]);
  }

  // These call `visit(cell)` on all threads: for each cell after those that drain to it, or for each cell but
  // the outlets after its receiver.
  template <typename Visit>
  void Downstream(const Visit& visit) const;
  template <typename Visit>
  void Upstream(const Visit& visit) const;

  std::array<int, kOutlet + 1> offsets{};
  Gray8Image headings;
  // A bit for each neighbour that drains to a cell.
  Gray8Image donors;
  // The rain that drains through a cell, its own included. A cell's is usually 1.
  Field catchment;
  // The pit that each cell drains to, while Route works. It is kept only so that its memory is reused.
  Grid<int32_t> basins;
};

// Either of these may be empty.
struct Watershed {
  // Cells that are not 0 here are outlets too.
  Gray8Image outlets;
  Field rain;
};

// Drains each cell down its steepest slope. Slopes are weighted by `wander` first, since otherwise streams
// can only run in eight directions. `drainage` is passed in so that its memory is reused.
void Route(const Field& heights, float sea_level, const Random& wander, Drainage& drainage,
           const Watershed& watershed = {});

// Lowers each path until it never climbs, which cuts a way out of every depression instead of filling it
// flat. `fall` is the least drop from a cell to its receiver. The outlets within the map stay as they are.
void CarveOutlets(const Drainage& drainage, float sea_level, float fall, Field& heights);

// Returns the level at which water would stand on each cell, if every depression were full.
Field Brim(const Drainage& drainage, const Field& heights);

// Each stream is followed from its spring. At a confluence, whichever arrives last goes on.
template <typename Visit>
void Drainage::Downstream(const Visit& visit) const {
  std::vector<std::atomic<uint8_t>> arrived(donors.cells.size());
  ParallelRuns(static_cast<int>(arrived.size()), 8 * donors.width, [&](int begin, int end) {
    for (int spring = begin; spring < end; ++spring) {
      if (donors.cells[spring] != 0) continue;
      for (int cell = spring; visit(cell), !IsOutlet(cell);) {
        const auto bit = static_cast<uint8_t>(1 << (headings.cells[cell] ^ 1));
        cell = Receiver(cell);
        if (bit != donors.cells[cell] && arrived[cell].fetch_add(bit) + bit != donors.cells[cell]) break;
      }
    }
  });
}

// The trunks come first, each river on a thread of its own. Then all of their side streams can run at once.
template <typename Visit>
void Drainage::Upstream(const Visit& visit) const {
  constexpr float kTrunk = 1000;
  const auto is_trunk = [this](int cell) { return catchment.cells[cell] > kTrunk; };
  const auto climb = [&](bool trunks, const auto& is_root) {
    ParallelRuns(static_cast<int>(donors.cells.size()), 4 * donors.width, [&](int begin, int end) {
      std::vector<int> queue;
      for (int root = begin; root < end; ++root) {
        if (donors.cells[root] != 0 && is_root(root)) queue.push_back(root);
      }
      for (size_t next = 0; next < queue.size(); ++next) {
        ForEachDonor(queue[next], [&](int donor) {
          if (is_trunk(donor) != trunks) return;
          visit(donor);
          if (donors.cells[donor] != 0) queue.push_back(donor);
        });
      }
    });
  };
  climb(true, [&](int cell) { return IsOutlet(cell); });
  climb(false, [&](int cell) { return IsOutlet(cell) || is_trunk(cell); });
}

}  // namespace kiln::terrain
