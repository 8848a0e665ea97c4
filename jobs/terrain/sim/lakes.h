#pragma once

#include "jobs/terrain/sim/drainage.h"
#include "jobs/terrain/sim/lines.h"

namespace kiln::terrain {

struct Lake {
  std::string name;
  float level_m;
  // Its shore, clockwise on the map. Islands within it are not listed.
  Polyline outline;
  // The cells of the coarse grid that it covers.
  std::vector<int> cells;
};

// Returns a lake for each depression that is deep and wide enough to matter.
std::vector<Lake> FindLakes(const Field& heights, const Drainage& drainage, float cell_m);

// Splits cells of a square grid into those that touch, with the largest piece first.
std::vector<std::vector<int>> ConnectedPieces(std::span<const int> cells, int side);

// Traces a lake's shore about its cells, which must be set.
void TraceShore(const Field& heights, float cell_m, Lake& lake);

}  // namespace kiln::terrain
