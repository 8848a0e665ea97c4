#include "jobs/terrain/sim/continent.h"

#include <vector>

#include "jobs/terrain/sim/drainage.h"
#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {
namespace {

// Maps a row or column to -1..1 across the map.
float FromCentre(int place) { return static_cast<float>(place) * (2.0F / (kSketchSide - 1)) - 1; }

float SquareFromCentre(int x, int y) { return FromCentre(x) * FromCentre(x) + FromCentre(y) * FromCentre(y); }

float Quantile(std::vector<float> values, double share) {
  const auto place = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// Turns each hollow into a low hump. A pond would gather rivers, silt up, and leave them with no way out.
void InvertHollows(Field& field) {
  Drainage drainage;
  Route(field, -INFINITY, Random(0, "hollows"), drainage);
  const Field brim = Brim(drainage, field);
  ForEachCell(field.width, [&](int x, int y) { field.at(x, y) = Mix(field.at(x, y), brim.at(x, y), 1.5F); });
}

// The rim that keeps land off the map's edges would cut the coast straight, so bays are bitten out of it.
void BiteEdges(uint32_t seed, float strength, Field& coast) {
  const Field bites = NoiseField({Random(seed, "edge bays"), 4.5F, 6, 0.55F}, kSketchSide);
  ForEachCell(kSketchSide, [&](int x, int y) {
    const float from_edge = 0.5F - 0.5F * std::max(std::abs(FromCentre(x)), std::abs(FromCentre(y)));
    const float shore = 0.055F + 0.035F * bites.at(x, y);
    // Far from the edge this limit is above any land, so the rest of the coast stays as it is.
    const float limit = 9 * (from_edge - shore) + 3 * Ramp(0.08F, 0.16F, from_edge);
    const float value = coast.at(x, y);
    coast.at(x, y) = Mix(value, std::min(value, limit), strength);
  });
}

// Roughens the land by a share of its height, at wavelengths that the sketch is too coarse for.
void AddDetail(const Site& site, const Window& window, Field& heights) {
  constexpr float kFirstFrequency = kSketchSide / 8.0F;
  constexpr float kShare = 0.012F;
  Noise noise{Random(site.seed, "detail"), kFirstFrequency, 0, 0.45F};
  while (kFirstFrequency * static_cast<float>(4 << noise.octaves) < static_cast<float>(window.side)) {
    ++noise.octaves;
  }
  const auto sea = static_cast<float>(site.sea_level_m);
  const auto floor = static_cast<float>(site.width_m() * 0.0005);

  ParallelFor(heights.height, [&](int y) {
    const std::vector<float> detail = NoiseRow(noise, window, y);
    float* row = &heights.at(0, y);
    for (size_t x = 0; x < detail.size(); ++x)
      row[x] += detail[x] * kShare * (std::max(row[x] - sea, 0.0F) + floor);
  });
}

}  // namespace

Field SketchCoast(const Field& bias, double land_share, uint32_t seed) {
  const Places places = Warp({Random(seed, "coast warp"), 1.5F, 2}, kSketchSide, 0.04F);
  const Field outline = NoiseField({Random(seed, "coast"), 1.7F, 7, 0.55F}, places);
  Field coast = Tabulate(kSketchSide, [&](int x, int y) {
    const float across = FromCentre(x) * FromCentre(x);
    const float down = FromCentre(y) * FromCentre(y);
    // A bowl makes the land round, and a rim keeps it off the map's edges.
    const float margin = 1 - (1 - across * across * across) * (1 - down * down * down);
    const float shape = outline.at(x, y) * 0.45F + bias.at(x, y);
    return shape + 1 - 1.1F * (across + down) -
           margin * margin * (0.6F + 1.2F * margin * margin * margin * margin);
  });
  InvertHollows(coast);
  const float shore = Quantile(coast.cells, 1 - land_share);
  ForEachCell(kSketchSide, [&](int x, int y) {
    const float value = coast.at(x, y) - shore;
    coast.at(x, y) = Mix(value, std::max(value, 0.3F), Ramp(0.04F, 0, SquareFromCentre(x, y)));
  });
  BiteEdges(seed, Ramp(0.95F, 0.8F, static_cast<float>(land_share)), coast);
  return coast;
}

Landform RaiseContinent(const Field& coast, const Field& relief, const LandformSettings& settings,
                        const Site& site) {
  const Field land = Tabulate(kSketchSide, [&](int x, int y) {
    const float inland = std::max(coast.at(x, y), 0.0F);
    // Players start at the centre, so it is a low rise: gentle, and not a river's bed.
    const float central = Ramp(0.012F, 0, SquareFromCentre(x, y));
    const float lifted = Mix(relief.at(x, y), std::min(relief.at(x, y), 0.14F) + 0.05F, central);
    return lifted * inland / (inland + 0.25F);
  });
  const float per_relief = static_cast<float>(settings.peak_m) / std::max(Extremes(land).second, 1e-6F);
  Field sketch = Tabulate(kSketchSide, [&](int x, int y) {
    // The sea floor is a shelf, and then a slope into deep water.
    const float out = std::max(-coast.at(x, y), 0.0F);
    const float depth = 0.25F * Saturate(out) + 0.75F * Ramp(0.1F, 1, out);
    return static_cast<float>(site.sea_level_m - settings.depth_m * depth) + land.at(x, y) * per_relief;
  });
  return [sketch = std::move(sketch), site](const Window& window) {
    Field heights = Stretched(sketch, window);
    AddDetail(site, window, heights);
    return heights;
  };
}

}  // namespace kiln::terrain
