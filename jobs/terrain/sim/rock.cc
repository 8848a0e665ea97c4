#include "jobs/terrain/sim/rock.h"

#include "jobs/terrain/sim/portable_math.h"

namespace kiln::terrain {
namespace {

// The largest crags are this many of the coarser grid's cells long, and this share of that high.
constexpr float kCragCells = 5;
constexpr float kCragHeight = 0.05F;
// Each band of the strata has this many thinner beds within it.
constexpr float kBedsPerBand = 3.3F;
// The thinnest band is about this share of the period, and even that must not overhang.
constexpr float kThinnestBand = 0.8F;

// Returns what to add to a phase so that it dwells in the soft half of each period, and hurries through the
// hard. At a strength of 1, the ledges are level.
float Terrace(float phase, float strength) {
  return -strength * Wave(phase) / (2 * std::numbers::pi_v<float>);
}

}  // namespace

Crags::Crags(const World& world, int coarser_side, int side)
    : ribs_{Random(world.site.seed, "ribs").For(coarser_side), static_cast<float>(coarser_side) / kCragCells,
            2, 0.45F},
      knobs_{ribs_.random.For(-1), std::min(3.4F * ribs_.frequency, static_cast<float>(side) / 4), 1},
      height_m_(
          static_cast<float>(world.erosion.crags * kCragHeight * world.site.width_m() / ribs_.frequency)) {}

void Crags::Add(const Window& row, std::span<const float> rockiness, std::span<float> heights) const {
  const std::vector<float> ribs = NoiseRow(ribs_, row, 0);
  const std::vector<float> knobs = NoiseRow(knobs_, row, 0);
  // Folding the noise at 0 makes sharp crests. Its mean is taken off, so the land neither rises nor sinks.
  for (size_t x = 0; x < heights.size(); ++x)
    heights[x] += height_m_ * rockiness[x] * (0.5F - std::abs(ribs[x]) - 0.35F * std::abs(knobs[x]));
}

Ledges::Ledges(const World& world, int side)
    : strata_(world.erosion.strata, world.site.seed),
      folds_{Random(world.site.seed, "folds"),
             static_cast<float>(std::min(world.site.width_m() / (7 * world.erosion.strata.period_m), 1000.0)),
             3, 0.5F},
      cell_m_(static_cast<float>(world.site.WithSide(side).cell_m)),
      cover_(static_cast<float>(world.erosion.ledges)) {}

void Ledges::Add(const Window& row, std::span<const float> rockiness, std::span<float> heights) const {
  const std::vector<float> folds = NoiseRow(folds_, row, 0);
  const Strata strata = strata_;
  const float cover = cover_;
  const float south = strata.per_south * cell_m_ * static_cast<float>(row.area.y);
  const float per_column = strata.per_east * cell_m_;
  const float strength = std::min(1.35F * strata.contrast, 0.95F) * std::min(cover, 1.0F);
  // A grid that cannot hold the thin beds gets none.
  const float beds = 0.7F * Ramp(1, 0.4F, cell_m_ * strata.per_height * kBedsPerBand * 2);
  for (int x = 0, left = row.area.x, end = row.area.width; x < end; ++x) {
    const float even =
        heights[x] * strata.per_height + south + per_column * static_cast<float>(left + x) + 0.2F * folds[x];
    // No two bands are equally thick, and each crops out only here and there.
    const float swell = Wave(0.29F * even);
    const float phase = even + 0.25F * swell;
    const float exposure =
        strength * rockiness[x] * Saturate(cover - 0.6F + 0.9F * Wave(0.41F * even + folds[x]));
    const float band = Terrace(phase, exposure);
    const float bed = Terrace(kBedsPerBand * (phase + band), beds * exposure);
    heights[x] += kThinnestBand * (band + bed / kBedsPerBand) / strata.per_height;
  }
}

}  // namespace kiln::terrain
