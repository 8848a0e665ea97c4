#include "jobs/terrain/sim/scales.h"

namespace kiln::terrain {
namespace {

// The cells at which the two passes work best, and their droplets for each such cell.
constexpr double kCoarseCellM = 14;
constexpr double kFineCellM = 3.5;
constexpr double kCoarseDroplets = 0.3;
constexpr double kFineDroplets = 0.63;
constexpr int kShortestLifetime = 10;
// Grids have 255 quads times a power of two, so they nest within the sizes that suit Unreal.
constexpr int kLeastCoarseQuads = 255;
constexpr int kMostCoarseQuads = 4080;
constexpr int kFirstValleySide = 129;
// Gullies need this many cells to each of a file's.
constexpr double kCellsPerFileCell = 2.5;

int CoarseSide(const Brief& brief) {
  const Site& site = brief.world.site;
  if (const std::optional<int> factor = brief.world.erosion.coarse_factor)
    return std::max(CeilDivide(site.side, *factor), 2);
  const double wanted =
      std::max(site.width_m() / kCoarseCellM / std::numbers::sqrt2, kCellsPerFileCell * brief.file_side);
  int quads = kLeastCoarseQuads;
  while (quads < kMostCoarseQuads && quads < wanted) quads *= 2;
  // A world that is only a little finer than that needs no grid but its own.
  return site.side <= quads * 5 / 4 ? site.side : quads + 1;
}

// A droplet moves a depth that is in proportion to its cell, so larger cells get fewer steps each.
Rainfall RainOf(const PassSettings& settings, const Site& site, double cell_m, double droplets_per_cell,
                int default_lifetime, const char* name) {
  const double steps = default_lifetime * std::min(cell_m / site.cell_m, 1.0);
  const int lifetime = std::max(static_cast<int>(std::lround(steps)), kShortestLifetime);
  const double droplets = droplets_per_cell * steps / lifetime * site.side * site.side;
  return {site.side, settings.droplets.value_or(std::llround(droplets)), settings.lifetime.value_or(lifetime),
          Random(site.seed, name).For(site.side)};
}

}  // namespace

std::vector<int> ValleySides(const Brief& brief) {
  const int last = CoarseSide(brief);
  std::vector<int> sides;
  for (int side = kFirstValleySide, quads = kLeastCoarseQuads; side < last * 3 / 4;
       side = quads + 1, quads *= 2)
    sides.push_back(side);
  sides.push_back(last);
  return sides;
}

std::vector<int> FineSides(const ErosionSettings& settings, int coarse_side, int side) {
  std::vector<int> sides;
  if (settings.enabled && !settings.coarse_factor) {
    for (int quads = 4 * (coarse_side - 1); 2 * quads < side; quads *= 4) sides.push_back(quads + 1);
  }
  sides.push_back(side);
  return sides;
}

Rainfall CoarseRain(const PassSettings& settings, const Site& site) {
  return RainOf(settings, site, kCoarseCellM, kCoarseDroplets, kCoarseLifetime, "coarse");
}

Rainfall FineRain(const PassSettings& settings, const Site& site) {
  return RainOf(settings, site, kFineCellM, kFineDroplets, kFineLifetime, "fine");
}

}  // namespace kiln::terrain
