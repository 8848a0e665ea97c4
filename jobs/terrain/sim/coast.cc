#include "jobs/terrain/sim/coast.h"

#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {
namespace {

// These lengths shrink on a map that is too small for them.
constexpr float kFullSizeMapM = 8000;
constexpr float kRetreatM = 110;
constexpr float kBeachM = 45;
constexpr float kStretchM = 1500;
constexpr float kBeachSlope = 0.035F;
constexpr float kDuneSlope = 0.3F;
constexpr float kCliffSlope = 3;
constexpr float kShelfSlope = 0.04F;

float CoastScale(const Site& site) {
  return std::min(static_cast<float>(site.width_m()) / kFullSizeMapM, 1.0F);
}

// Carries distances along each row from the one before it, in the given direction.
void SweepRows(int direction, Field& distances) {
  const int side = distances.width;
  for (int y = direction > 0 ? 1 : side - 2; y >= 0 && y < side; y += direction) {
    float* __restrict row = &distances.at(0, y);
    const float* before = &distances.at(0, y - direction);
    for (int x = 0; x < side; ++x) row[x] = std::min(row[x], before[x] + 1);
    for (int x = 1; x < side; ++x) row[x] = std::min(row[x], before[x - 1] + std::numbers::sqrt2_v<float>);
    for (int x = 1; x < side; ++x)
      row[x - 1] = std::min(row[x - 1], before[x] + std::numbers::sqrt2_v<float>);
  }
}

}  // namespace

// It is a chamfer distance, so it may be 8% long.
Field DistanceFromZero(const Field& field, float cell_m) {
  const int last = field.width - 1;
  Field distances = Tabulate(field.width, [&](int x, int y) {
    const float here = field.at(x, y);
    float least = 2.0F * last;
    for (const float other : {field.at(std::max(x - 1, 0), y), field.at(std::min(x + 1, last), y),
                              field.at(x, std::max(y - 1, 0)), field.at(x, std::min(y + 1, last))}) {
      if ((other < 0) != (here < 0)) least = std::min(least, here / (here - other));
    }
    return least;
  });
  ParallelFor(field.width, [&](int y) {
    float* row = &distances.at(0, y);
    for (int x = 1; x <= last; ++x) row[x] = std::min(row[x], row[x - 1] + 1);
    for (int x = last; x > 0; --x) row[x - 1] = std::min(row[x - 1], row[x] + 1);
  });
  SweepRows(1, distances);
  SweepRows(-1, distances);
  ForEachCell(field.width,
              [&](int x, int y) { distances.at(x, y) *= field.at(x, y) < 0 ? -cell_m : cell_m; });
  return distances;
}

// High coasts become cliffs more readily than low ones.
void SurveyCoast(const Site& site, const Field& heights, Field& inland, Field& cliffs) {
  const auto sea = static_cast<float>(site.sea_level_m);
  const auto width = static_cast<float>(site.width_m());
  const float scale = CoastScale(site);
  Field above = Tabulate(site.side, [&](int x, int y) { return heights.at(x, y) - sea; });
  inland = DistanceFromZero(above, static_cast<float>(site.cell_m));
  Smooth(inland, 1);
  cliffs = NoiseField({Random(site.seed, "cliffs"), width / (kStretchM * scale), 2}, site.side);
  const Field coves =
      NoiseField({Random(site.seed, "coves"), width / (2 * kRetreatM * scale), 3, 0.55F}, site.side);
  ForEachCell(site.side, [&](int x, int y) {
    const float steepness = std::max(above.at(x, y), 0.0F) / std::max(inland.at(x, y), kBeachM * scale);
    const float cliff = cliffs.at(x, y) = Ramp(0.2F, 0.6F, cliffs.at(x, y) + 2 * std::min(steepness, 0.3F));
    inland.at(x, y) -= cliff * kRetreatM * scale * std::max(0.6F + 0.45F * coves.at(x, y), 0.0F);
  });
}

float AfterWaves(float height, float inland_m, float cliff, const Site& site) {
  const float scale = CoastScale(site);
  const float beach = kBeachM * scale * (1 - cliff);
  const float back = std::max(inland_m - beach, 0.0F);
  const float rise = kBeachSlope * std::min(inland_m, beach) +
                     back * (Mix(kDuneSlope, kCliffSlope, cliff) + back / (kBeachM * scale));
  const float shelf = std::max(kShelfSlope * inland_m, -2 * scale);
  return std::min(height, static_cast<float>(site.sea_level_m) + (inland_m < 0 ? shelf : rise));
}

}  // namespace kiln::terrain
