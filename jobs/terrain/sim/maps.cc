// Each map has a plain loop over a row, which the compiler can vectorise.
#include "jobs/terrain/sim/maps.h"

#include <array>
#include <span>
#include <vector>

#include "image/color.h"
#include "image/slopes.h"
#include "jobs/terrain/sim/portable_math.h"
#include "jobs/terrain/sim/rules.h"

namespace kiln::terrain {
namespace {

// A cell of the flow map is white once 2 to this power of droplets have passed it.
constexpr float kFullFlowLog2 = 12;
// At altitude, high rock takes all of the grass and leaves this much of the rock.
constexpr float kHighCliffRock = 1.0F / 3;
// The bend, as a slope, that takes the curvature map half way from grey to white.
constexpr float kHalfBend = 0.1F;

void TraceRow(const Patch& patch, float cell_m, float sea_m, int y, Maps& maps) {
  const Traces& traces = patch.traces;
  const int side = traces.change.width;
  const float* change = &traces.change.at(0, y);
  uint8_t* wear = &maps.wear.at(0, y);
  uint8_t* deposit = &maps.deposit.at(0, y);
  for (int x = 0; x < side; ++x) {
    const float share = change[x] / (std::abs(change[x]) + cell_m);
    wear[x] = ToLevel(std::max(-share, 0.0F));
    deposit[x] = ToLevel(std::max(share, 0.0F));
  }
  const float* droplets = &traces.flow.at(0, y);
  const float* water = &patch.water.at(0, y);
  uint8_t* flow = &maps.flow.at(0, y);
  for (int x = 0; x < side; ++x) {
    flow[x] = ToLevel(water[x] > sea_m ? 1 : Log2(1 + droplets[x]) * (1 / kFullFlowLog2));
  }
}

// Measures how far each cell stands above the four cells two away. Near an edge, only the other axis counts.
void CurvatureRow(const Field& heights, float cell_m, int y, Gray8Image& curvature) {
  const int side = heights.width;
  const int down = y >= 2 && y < heights.height - 2 ? 2 * side : 0;
  const float* row = &heights.at(0, y);
  uint8_t* levels = &curvature.at(0, y);
  const auto level = [&, per_run = 1 / (8 * cell_m)](int x, int across) {
    const float bend = ((row[x] - row[x - across]) + (row[x] - row[x + across]) + (row[x] - row[x - down]) +
                        (row[x] - row[x + down])) *
                       per_run;
    return static_cast<uint8_t>(static_cast<int>(128.5F + 127 * bend / (std::abs(bend) + kHalfBend)));
  };
  for (int x = 2; x < side - 2; ++x) levels[x] = level(x, 2);
  for (const int x : {0, 1, side - 2, side - 1}) levels[x] = level(x, 0);
}

// The altitudes between which high rock eases in, and how far noise shifts them.
struct HighRockRule {
  HighRockRule(const LayerSettings& layers, const Site& site, const Basis& basis) {
    const double base = std::max<double>(basis.lowest_m, site.sea_level_m);
    // The relief has a minimum, so that the top of a plain is not painted as a mountain.
    const double relief = std::max(basis.highest_m - base, site.width_m() / 20);
    const double ramp = std::max(relief / 4, 0.1);
    start_m = layers.high_altitude_start_m.value_or(
        layers.high_altitude_full_m.value_or(base + 0.8 * relief) - ramp);
    full_m = layers.high_altitude_full_m.value_or(start_m + ramp);
    breakup_m = layers.breakup_m.value_or((full_m - start_m) / 4);
  }

  float start_m;
  float full_m;
  float breakup_m;
};

class LayerPainter {
 public:
  LayerPainter(const World& world, const Basis& basis, const Window& window)
      : layers_(world.layers),
        window_(window),
        high_(world.layers, world.site, basis),
        cell_m_(static_cast<float>(world.site.WithSide(window.side).cell_m)),
        breakup_(BreakupOf(world)) {}

  void PaintRow(const Field& heights, int y, Maps& maps) const {
    const int side = heights.width;
    const std::vector<float> noise = NoiseRow(breakup_, window_, y);
    const std::vector<float> steepness = Steepness(heights, y, noise, maps);
    const float* altitude = &heights.at(0, y);
    uint8_t* rock = &maps.rock.at(0, y);
    uint8_t* grass = &maps.grass.at(0, y);
    uint8_t* high_rock = &maps.high_rock.at(0, y);
    const float rock_start = layers_.rock_slope_start;
    const float rock_full = layers_.rock_slope_full;
    const HighRockRule rule = high_;
    for (int x = 0; x < side; ++x) {
      const float steep = Ramp(rock_start, rock_full, steepness[x]);
      const float high = Ramp(rule.start_m, rule.full_m, altitude[x] + rule.breakup_m * noise[x]);
      // Rounding the running sum keeps the total at 255.
      const uint8_t first = ToLevel(steep * Mix(1, kHighCliffRock, high));
      const uint8_t first_two = ToLevel(Mix(steep, 1, high));
      rock[x] = first;
      high_rock[x] = first_two - first;
      grass[x] = 255 - first_two;
    }
  }

 private:
  // Returns a row's slopes, exaggerated where the ground should read as rock.
  std::vector<float> Steepness(const Field& heights, int y, std::span<const float> noise,
                               const Maps& maps) const {
    const RowSlopes slopes(heights, cell_m_, y);
    const uint8_t* wear = &maps.wear.at(0, y);
    const uint8_t* deposit = &maps.deposit.at(0, y);
    const uint8_t* curvature = &maps.curvature.at(0, y);
    const float breakup = layers_.breakup_slope;
    const float per_wear = layers_.wear_rock;
    const float per_ridge = layers_.ridge_rock / 127;
    const float per_deposit = layers_.deposit_meadow;
    std::vector<float> steepness(heights.width);
    for (size_t x = 0; x < steepness.size(); ++x) {
      steepness[x] = slopes.Steepest(x) + breakup * noise[x] + per_wear * ShareOf(wear[x]) +
                     per_ridge * static_cast<float>(curvature[x] - 128) - per_deposit * ShareOf(deposit[x]);
    }
    return steepness;
  }

  const LayerSettings& layers_;
  Window window_;
  HighRockRule high_;
  float cell_m_;
  Noise breakup_;
};

// Lays each paint over those before it. They start as the share of the ground that each would cover.
void StackPaint(int y, Maps& maps) {
  std::vector<int> left(maps.rock.width, 255);
  for (auto paint = maps.paint.rbegin(); paint != maps.paint.rend(); ++paint) {
    uint8_t* row = &paint->at(0, y);
    for (size_t x = 0; x < left.size(); ++x) left[x] -= row[x] = (row[x] * left[x] + 127) / 255;
  }
  for (int x = 0; x < std::ssize(left); ++x) {
    const int first = (maps.rock.at(x, y) * left[x] + 127) / 255;
    const int first_two = ((255 - maps.grass.at(x, y)) * left[x] + 127) / 255;
    maps.rock.at(x, y) = first;
    maps.high_rock.at(x, y) = first_two - first;
    maps.grass.at(x, y) = left[x] - first_two;
  }
}

}  // namespace

Maps DeriveMaps(const Brief& brief, const Basis& basis, const Patch& patch) {
  const World& world = brief.world;
  const Field& heights = patch.heights;
  Maps maps;
  const std::array blank = {&maps.flow, &maps.wear,  &maps.deposit,  &maps.curvature,
                            &maps.rock, &maps.grass, &maps.high_rock};
  ParallelFor(blank.size(), [&](int i) { *blank[i] = Blank<uint8_t>(heights.width, heights.height); });
  const auto cell_m = static_cast<float>(world.site.WithSide(patch.window.side).cell_m);
  const LayerPainter painter(world, basis, patch.window);
  ParallelFor(heights.height, [&](int y) {
    if (!patch.traces.change.cells.empty())
      TraceRow(patch, cell_m, static_cast<float>(world.site.sea_level_m), y, maps);
    CurvatureRow(heights, cell_m, y, maps.curvature);
    painter.PaintRow(heights, y, maps);
  });
  if (world.direction.paint.empty()) return maps;
  const RuleMapper rules(brief, basis, patch, maps.flow);
  for (const Paint& paint : world.direction.paint) maps.paint.push_back(rules.Map(paint.rule, paint.name));
  ParallelFor(heights.height, [&](int y) { StackPaint(y, maps); });
  return maps;
}

}  // namespace kiln::terrain
