// The map is cut into tiles of four colours, like a chequerboard of 2x2 blocks. Tiles are so wide that
// droplets from two of one colour cannot meet, so a colour's tiles run at once without locks, and droplets
// cross borders freely. Rain comes in light rounds with the tiles shifted each time, or borders would show.
#include "jobs/terrain/sim/rain.h"

#include <array>
#include <vector>

namespace kiln::terrain {
namespace {

constexpr int kSmallestTile = 96;
// A round has about kStepsPerRound droplet steps for each cell, and at least kLightestRound in all.
constexpr int64_t kStepsPerRound = 8;
constexpr int64_t kLightestRound = 100'000;

struct Tile {
  Rect area;
  int64_t droplets;
  Random random;
  DropletTally tally;
};

using TilesByColour = std::array<std::vector<Tile>, 4>;

TilesByColour LayTiles(int side, int tile_side, int64_t droplets, const Random& random) {
  const int shift_x = static_cast<int>(random.First() * 2 * tile_side);
  const int shift_y = static_cast<int>(random.Second() * 2 * tile_side);
  TilesByColour tiles;
  int64_t covered = 0;
  int64_t dealt = 0;
  for (int row = 0, top = -shift_y; top < side; ++row, top += tile_side) {
    for (int column = 0, left = -shift_x; left < side; ++column, left += tile_side) {
      Rect area{std::max(left, 0), std::max(top, 0)};
      area.width = std::min(left + tile_side, side) - area.x;
      area.height = std::min(top + tile_side, side) - area.y;
      if (area.width <= 0 || area.height <= 0) continue;
      covered += int64_t{area.width} * area.height;
      const int64_t share = droplets * covered / (int64_t{side} * side) - dealt;
      tiles[row % 2 * 2 + column % 2].push_back({area, share, random.For(covered)});
      dealt += share;
    }
  }
  return tiles;
}

void RainOn(Tile& tile, const DropletPass& pass, Ground& ground, Grid<uint32_t>& flow) {
  // A cell reaches half a width to each side of its vertex.
  const float left = static_cast<float>(tile.area.x + Ground::kMargin) - 0.5F;
  const float top = static_cast<float>(tile.area.y + Ground::kMargin) - 0.5F;
  std::vector<float> x(tile.droplets);
  std::vector<float> y(tile.droplets);
  size_t on_land = 0;
  for (int64_t i = 0; i < tile.droplets; ++i) {
    const Random random = tile.random.For(i);
    x[on_land] = left + random.First() * static_cast<float>(tile.area.width);
    y[on_land] = top + random.Second() * static_cast<float>(tile.area.height);
    on_land += ground.units.at(static_cast<int>(x[on_land]), static_cast<int>(y[on_land])) > pass.sea_level;
  }
  tile.tally = RunDroplets(pass, std::span(x).first(on_land), std::span(y).first(on_land), ground, flow);
}

}  // namespace

absl::StatusOr<DropletTally> Rain(const DropletPass& pass, int64_t droplets, const Random& random,
                                  Ground& ground, Grid<uint32_t>& flow, const ProgressCallback& on_progress) {
  const int tile_side = std::max(kSmallestTile, 2 * (pass.lifetime + 4));
  const int64_t rounds =
      1 + droplets * pass.lifetime / std::max(kStepsPerRound * ground.side * ground.side, kLightestRound);
  DropletTally total;
  for (int64_t round = 0; round < rounds; ++round) {
    const int64_t share = droplets * (round + 1) / rounds - droplets * round / rounds;
    double done = static_cast<double>(round);
    for (std::vector<Tile>& tiles : LayTiles(ground.side, tile_side, share, random.For(round))) {
      ParallelFor(static_cast<int>(tiles.size()), [&](int i) { RainOn(tiles[i], pass, ground, flow); });
      for (const Tile& tile : tiles) total += tile.tally;
      done += 0.25;
      KILN_RETURN_IF_ERROR(on_progress(done / static_cast<double>(rounds)));
    }
  }
  return total;
}

}  // namespace kiln::terrain
