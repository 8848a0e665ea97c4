// How a world is cut into tiles, and what each tile's task is handed.
#pragma once

#include "jobs/terrain/steps.h"

namespace kiln::terrain {

// The maps of a world that is built in tiles have at most this many vertices a side.
inline constexpr int kOverviewSide = 2041;

struct Tile {
  // `number` counts along the rows of a world of `side` vertices that has `per_side` tiles each way.
  Tile(int number, int per_side, int side);

  // The folder of the first task's output that this tile's task reads.
  std::string Handover() const;
  // Its maps need a margin, which is then cut off.
  Window WithMargin() const { return window.Grown(kMapReach); }

  glm::ivec2 place;
  // It shares its outer vertices with its neighbours.
  Window window;
};

// Reports a world, or a tile, that is too large for one task, and tiles that do not divide it.
void CheckSize(const World& world, const Job& job, Problems& problems);

// Writes each tile's share of the basis to that tile's Handover folder.
absl::Status HandOverBasis(const World& world, const Basis& basis, int per_side, OutputTree& outputs,
                           const ProgressCallback& on_progress);
// Reads what was handed over, which lies in kHandoverFolder of the inputs.
absl::StatusOr<Basis> TakeOverBasis(const World& world, const Tile& tile, const InputTree& inputs);

}  // namespace kiln::terrain
