#include "jobs/terrain/tiles.h"

#include <fmt/core.h>

#include "formats/limits.h"
#include "jobs/kit/handover.h"
#include "jobs/terrain/sim/scales.h"

namespace kiln::terrain {
namespace {

// Returns the side of the largest window that a tile's task erodes.
int ErodedSide(const World& world, int tiles) {
  const Tile middle(tiles / 2 * (tiles + 1), tiles, world.site.side);
  const int coarse_side = ValleySides({.world = world}).back();
  return WindowsFor(world, coarse_side, middle.WithMargin()).back().area.width;
}

std::string AdviceOnTiles(const World& world, int wanted) {
  constexpr int kMostTiles = 64;
  int nearest = 0;
  for (int tiles = 2; tiles <= kMostTiles; ++tiles) {
    const bool fits =
        (world.site.side - 1) % tiles == 0 && ErodedSide(world, tiles) <= limits::kTerrainTileSide;
    if (fits && (nearest == 0 || std::abs(tiles - wanted) < std::abs(nearest - wanted))) nearest = tiles;
  }
  if (nearest > 0) return fmt::format("give --tiles {}", nearest);
  return "choose a size such as 255 N + 1 that --tiles can divide, with the default fine droplets and "
         "thermal passes";
}

void CheckTiles(const World& world, int tiles, const Place& size, Problems& problems) {
  const int quads = world.site.side - 1;
  if (quads % tiles != 0) {
    problems.Error("bad-value", size,
                   fmt::format("its {} quads do not divide into {} tiles; {}", quads, tiles,
                               AdviceOnTiles(world, tiles)));
  } else if (const int side = ErodedSide(world, tiles); side > limits::kTerrainTileSide) {
    problems.Error("too-large", size,
                   fmt::format("with the ground about it, a tile has {} vertices a side, and may have {}; {}",
                               side, limits::kTerrainTileSide, AdviceOnTiles(world, tiles)));
  } else if (const auto factor = world.erosion.coarse_factor;
             factor && quads / *factor > limits::kTerrainTileSide) {
    problems.Error(
        "too-large", {size.file, "/erosion/coarse_factor"},
        "the coarse grid is not cut into tiles, and would be too large; raise this, or leave it out");
  }
}

}  // namespace

Tile::Tile(int number, int per_side, int side) : place(number % per_side, number / per_side) {
  const int quads = (side - 1) / per_side;
  window = {side, Rect::At(place * quads, glm::ivec2(quads + 1))};
}

std::string Tile::Handover() const { return fmt::format("{}/x{}_y{}", kHandoverFolder, place.x, place.y); }

void CheckSize(const World& world, const Job& job, Problems& problems) {
  const Place size{job.manifest(), job.has_vertices() ? "" : "/vertices_per_side"};
  if (job.has_tiles()) {
    CheckTiles(world, job.tiles(), size, problems);
  } else if (world.site.side > limits::kTerrainSide) {
    problems.Error("too-large", size,
                   fmt::format("a world of over {} vertices a side must be built in tiles; {}",
                               limits::kTerrainSide, AdviceOnTiles(world, 1)));
  }
}

}  // namespace kiln::terrain
