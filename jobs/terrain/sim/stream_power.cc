// The stream power law, dh/dt = uplift - K * catchment^m * slope, solved implicitly as in Braun and Willett,
// "A very efficient O(n), implicit and parallel method to solve the stream power equation" (2013).
//
// A river network takes many steps to organise itself. So the trunks form on a small grid, where steps are
// cheap, and each doubling of the grid adds the next order of tributaries. Lengths are shares of the map and
// heights shares of its relief, so the settings mean the same on any map.
#include "jobs/terrain/sim/stream_power.h"

#include <vector>

#include "jobs/terrain/sim/drainage.h"
#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/portable_math.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/strata.h"

namespace kiln::terrain {
namespace {

constexpr int kLargestFirstGrid = 160;
// K times a step's length, for a catchment of one cell.
constexpr float kRate = 0.25F;
// The uplift is chosen so that summits end near their first height.
constexpr float kLift = 0.2F;
// Uplift was tuned at this area exponent. At others, it is scaled to balance a typical catchment's erosion.
constexpr double kTunedExponent = 0.45;
constexpr float kTypicalCatchment = 60;
// Above 1, lowlands rise less than in proportion, and stay gentle.
constexpr float kLiftExponent = 1.15F;
// On the finest grids, the lowest land evolves at this pace, so its hills stay broad.
constexpr float kLowlandPace = 0.14F;
// The slope that a river needs to carry its load, for a catchment of 1/200 of the map, against the map's
// relief over its width. It cuts no lower, and silts up towards it by kSilting in a step.
constexpr float kGrade = 0.27F;
constexpr float kGradeExponent = -0.1F;
constexpr float kSilting = 0.3F;

struct Land {
  const StreamPowerSettings& settings;
  Strata strata;
  const Site& site;
  // The height of the lowest land, and that of the highest above it.
  float base_m;
  float relief_m;
};

// Runs the simulation on one size of grid.
class Level {
 public:
  Level(const Land& land, const Field& source)
      : land_(land),
        source_(source),
        side_(source.width),
        random_(Random(land.site.seed, "stream power").For(side_)),
        cell_m_(static_cast<float>(land.site.cell_m * land.site.side / side_)),
        sea_m_(static_cast<float>(land.site.sea_level_m)),
        softness_(NoiseField({random_.For(-1), static_cast<float>(side_) / 12, 3, 0.7F}, side_)),
        coarseness_(NoiseField({Random(land.site.seed, "gravel"), 14, 4, 0.7F}, side_)),
        rate_(side_, side_),
        lift_(side_, side_),
        pull_(side_, side_),
        grade_(side_, side_),
        steepest_(side_, side_) {
    const StreamPowerSettings& settings = land.settings;
    const auto rate = static_cast<float>(kRate * settings.strength);
    const auto lift = static_cast<float>(kLift * land.relief_m * settings.uplift *
                                         Power(side_ / 1024.0F, 2 * settings.area_exponent - 1) *
                                         Power(kTypicalCatchment, settings.area_exponent - kTunedExponent));
    const float fineness = Ramp(5, 10, Log2(side_));
    ForEachCell(side_, [&](int x, int y) {
      const float share = std::max((source.at(x, y) - land.base_m) / land.relief_m, 1e-9F);
      const float paced = rate * Mix(1, Mix(kLowlandPace, 1, Ramp(0, 0.4F, share)), fineness);
      rate_.at(x, y) = paced * Exp2(0.5F * softness_.at(x, y));
      lift_.at(x, y) = source.at(x, y) > sea_m_ ? paced * lift * Power(share, kLiftExponent) : 0;
    });
  }

  void Step(int step, Field& heights) {
    LiftAndCreep(heights);
    Route(heights, sea_m_, random_.For(step), drainage_);
    CarveOutlets(drainage_, sea_m_, 0.01F * land_.relief_m / side_, heights);
    RateRivers(heights);
    Incise(heights);
    LowerEdges(heights);
  }

 private:
  // Creep rounds hills and widens valleys. It never drowns land.
  void LiftAndCreep(Field& heights) {
    Field& smooth = pull_ = heights;
    Smooth(smooth, 1);
    ParallelFor(side_ - 2, [&](int row) {
      const auto creep = static_cast<float>(land_.settings.creep);
      const float sea = sea_m_;
      for (int x = 1, y = row + 1; x < side_ - 1; ++x) {
        const float height = heights.at(x, y);
        const float moved =
            std::max(Mix(height, smooth.at(x, y), creep), Mix(height, sea, 0.5F)) + lift_.at(x, y);
        heights.at(x, y) = height > sea ? moved : height;
      }
    });
  }

  void RateRivers(const Field& heights) {
    const auto exponent = static_cast<float>(land_.settings.area_exponent);
    const float steepest = static_cast<float>(SlopeOf(land_.settings.max_slope_deg)) * cell_m_;
    const float grade = kGrade * land_.relief_m / side_ / Power(1.0F / 200 * side_ * side_, kGradeExponent);
    ForEachCell(side_, [=, this, &heights, strata = land_.strata, cell_m = cell_m_](int x, int y) {
      const float size = Log2(static_cast<float>(drainage_.catchment[static_cast<size_t>(y) * side_ + x]));
      grade_.at(x, y) = grade * Exp2(size * kGradeExponent + 0.45F * coarseness_.at(x, y));
      const float band = strata.Softness(x * cell_m, y * cell_m, heights.at(x, y));
      pull_.at(x, y) = rate_.at(x, y) * Exp2(size * exponent) * band;
      steepest_.at(x, y) = steepest * (1 - 0.2F * softness_.at(x, y)) * (1.6F - 0.6F * band);
    });
  }

  // Works from the outlets upstream, so that each cell is drawn towards its receiver's new height.
  void Incise(Field& heights) const {
    for (auto each = drainage_.order.rbegin(); each != drainage_.order.rend(); ++each) {
      const int cell = *each;
      const int offset = std::abs(drainage_.receiver[cell] - cell);
      const float run = 1 + 0.41421356F * static_cast<float>((offset != 1) & (offset != side_));
      const float below = std::max(heights.cells[drainage_.receiver[cell]], sea_m_);
      const float graded = grade_.cells[cell] * run;
      const float excess = std::max(heights.cells[cell] - below, 0.0F) - graded;
      const float drop = graded + std::max(excess, 0.0F) * (run / (run + pull_.cells[cell])) +
                         std::min(excess, 0.0F) * (1 - kSilting);
      heights.cells[cell] = below + std::min(drop, steepest_.cells[cell] * run);
    }
  }

  // The edge is an outlet, which nothing erodes. Where it stands above the land within, it would be a wall.
  void LowerEdges(Field& heights) const {
    for (int i = 0; i < side_; ++i) {
      for (const auto& [x, y] : {std::pair(i, 0), {i, side_ - 1}, {0, i}, {side_ - 1, i}}) {
        const int inner_x = std::clamp(x, 1, side_ - 2);
        const int inner_y = std::clamp(y, 1, side_ - 2);
        const float step = std::max(source_.at(x, y) - source_.at(inner_x, inner_y), 0.0F);
        heights.at(x, y) = std::min(heights.at(x, y), heights.at(inner_x, inner_y) + step);
      }
    }
  }

  const Land& land_;
  const Field& source_;
  int side_;
  Random random_;
  float cell_m_;
  float sea_m_;
  // Patches of soft rock (above 0) and hard.
  Field softness_;
  // Broad patches where sediment lies steeper (above 0) or flatter, so that plains roll.
  Field coarseness_;
  // K and the uplift, for one step.
  Field rate_;
  Field lift_;
  // For this step: each cell's pull to its receiver, the least drop it tends to, and the most it can hold.
  Field pull_;
  Field grade_;
  Field steepest_;
  Drainage drainage_;
};

// Enlarges the eroded land to the size of `source`, and adds some of the detail that the smaller grid lacked.
// It is warped on the way, which bends the valleys that ran straight along that grid.
Field Enlarge(const Field& eroded, const Field& smaller_source, const Field& source, const Site& site) {
  const int side = source.width;
  const Field land = Resample(eroded, side, Filter::kSpline);
  const Field blurred_source = Resample(smaller_source, side, Filter::kSpline);
  const auto last = static_cast<float>(side - 1);
  const Places places = Warp({Random(site.seed, "meander").For(side), last / 10, 2, 0.4F}, side, 1.6F / last);
  const auto sea = static_cast<float>(site.sea_level_m);
  return Tabulate(side, [&](int x, int y) {
    const float first = source.at(x, y);
    if (first <= sea) return first;
    const float moved = SampleBilinear(land, places.x.at(x, y) * last, places.y.at(x, y) * last);
    return std::max(moved + 0.5F * (first - blurred_source.at(x, y)), Mix(sea, first, 0.01F));
  });
}

}  // namespace

absl::Status CutValleys(const StreamPowerSettings& settings, const StrataSettings& strata, const Site& site,
                        Field& heights, const ProgressCallback& on_progress) {
  const auto [lowest, highest] = Extremes(heights);
  const float base = std::max(static_cast<float>(site.sea_level_m), lowest);
  if (heights.width < 3 || highest - base < 1e-6F || settings.steps == 0 || settings.strength == 0) {
    return absl::OkStatus();
  }
  const Land land{settings, Strata(strata, site.seed), site, base, highest - base};

  std::vector<Field> sources = {heights};
  while (sources.back().width > kLargestFirstGrid) {
    sources.push_back(Resample(sources.back(), (sources.back().width + 1) / 2, Filter::kBox));
  }
  heights = sources.back();
  for (int i = static_cast<int>(sources.size()) - 1; i >= 0; --i) {
    if (heights.width != sources[i].width) heights = Enlarge(heights, sources[i + 1], sources[i], site);
    Level level(land, sources[i]);
    const int steps = i == 0 ? settings.steps : 2 * settings.steps;
    for (int step = 0; step < steps; ++step) {
      level.Step(step, heights);
      KILN_RETURN_IF_ERROR(on_progress((1 + (step + 1.0) / steps) / (2 << i)));
    }
  }
  return absl::OkStatus();
}

}  // namespace kiln::terrain
