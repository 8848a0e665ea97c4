// The stream power law, dh/dt = uplift - K * catchment^m * slope, solved implicitly as in Braun and Willett,
// "A very efficient O(n), implicit and parallel method to solve the stream power equation" (2013).
//
// A river network takes many steps to organise itself. So the trunks form on a small grid, where steps are
// cheap, and each doubling of the grid adds the next order of tributaries. Lengths are shares of the map and
// heights shares of its relief, so the settings mean the same on any map.
#include "jobs/terrain/sim/stream_power.h"

#include <vector>

#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/portable_math.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/strata.h"

namespace kiln::terrain {
namespace {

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
constexpr float kGrade = 0.32F;
constexpr float kGradeExponent = -0.1F;
constexpr float kSilting = 0.3F;

// Runs the simulation on one size of grid.
class Level {
 public:
  Level(const Orogeny& land, const Guides& guides)
      : land_(land),
        guides_(guides),
        source_(guides.target),
        side_(source_.width),
        random_(Random(land.site.seed, "stream power").For(side_)),
        cell_m_(static_cast<float>(land.site.WithSide(side_).cell_m)),
        sea_m_(static_cast<float>(land.site.sea_level_m)),
        softness_(NoiseField({random_.For(-1), static_cast<float>(side_) / 12, 3, 0.7F}, side_)),
        coarseness_(NoiseField({Random(land.site.seed, "gravel"), 14, 4, 0.7F}, side_)),
        rate_(Blank<float>(side_, side_)),
        lift_(Blank<float>(side_, side_)),
        kept_(Blank<float>(side_, side_)),
        grade_(Blank<float>(side_, side_)),
        steepest_(Blank<float>(side_, side_)) {
    const StreamPowerSettings& settings = land.settings;
    const auto rate = static_cast<float>(kRate * settings.strength);
    const auto lift = static_cast<float>(kLift * land.relief_m * settings.uplift *
                                         Power(side_ / 1024.0F, 2 * settings.area_exponent - 1) *
                                         Power(kTypicalCatchment, settings.area_exponent - kTunedExponent));
    const float fineness = Ramp(5, 10, Log2(side_));
    ForEachCell(side_, [&](int x, int y) {
      const float share = std::max((source_.at(x, y) - land.base_m) / land.relief_m, 1e-9F);
      const float paced = rate * Mix(1, Mix(kLowlandPace, 1, Ramp(0, 0.4F, share)), fineness);
      rate_.at(x, y) = paced * Exp2(0.5F * softness_.at(x, y));
      lift_.at(x, y) = source_.at(x, y) > sea_m_ ? paced * lift * Power(share, kLiftExponent) : 0;
    });
    if (guides.directed()) ForEachCell(side_, [&](int x, int y) { rate_.at(x, y) *= guides.wear.at(x, y); });
  }

  void Step(int step, Field& heights) {
    LiftAndCreep(heights);
    Route(heights, sea_m_, random_.For(step), drainage_, guides_.watershed);
    CarveOutlets(drainage_, sea_m_, 0.01F * land_.relief_m / side_, heights);
    RateRivers(heights);
    Incise(heights);
    LowerEdges(heights);
    guides_.Enforce(heights);
  }

 private:
  // Creep rounds hills and widens valleys. It never drowns land.
  void LiftAndCreep(Field& heights) {
    Field& smooth = kept_;
    ParallelFor(side_ - 2, [&](int row) {
      const float* here = &heights.at(0, row + 1);
      float* __restrict mean = &smooth.at(0, row + 1);
      const auto column = [here, side = side_](int x) {
        return here[x - side] + 2 * here[x] + here[x + side];
      };
      for (int x = 1, end = side_ - 1; x < end; ++x)
        mean[x] = (column(x - 1) + 2 * column(x) + column(x + 1)) / 16;
    });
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
    guides_.Enforce(heights);
  }

  void RateRivers(const Field& heights) {
    const auto exponent = static_cast<float>(land_.settings.area_exponent);
    const float repose = static_cast<float>(SlopeOf(land_.settings.max_slope_deg)) * cell_m_;
    const float grade = (land_.is_file ? kGrade / 50 : kGrade) * land_.relief_m / side_ /
                        Power(1.0F / 200 * side_ * side_, kGradeExponent);
    ParallelFor(side_, [=, this, &heights](int y) {
      const Strata strata(land_.strata, land_.site.seed);
      const float cell_m = cell_m_;
      const int side = side_;
      const float* catchment = &drainage_.catchment.at(0, y);
      const uint8_t* heading = &drainage_.headings.at(0, y);
      const float* coarseness = &coarseness_.at(0, y);
      const float* softness = &softness_.at(0, y);
      const float* height = &heights.at(0, y);
      const float* rate = &rate_.at(0, y);
      float* graded = &grade_.at(0, y);
      float* kept = &kept_.at(0, y);
      float* steepest = &steepest_.at(0, y);
#pragma omp simd
      for (int x = 0; x < side; ++x) {
        const float size = Log2(catchment[x]);
        const float run = heading[x] < 4 ? 1 : std::numbers::sqrt2_v<float>;
        const float band = strata.Softness(x * cell_m, y * cell_m, height[x]);
        graded[x] = run * grade * Exp2(size * kGradeExponent + 0.45F * coarseness[x]);
        kept[x] = run / (run + rate[x] * Exp2(size * exponent) * band);
        steepest[x] = run * repose * (1 - 0.2F * softness[x]) * (1.6F - 0.6F * band);
      }
    });
  }

  // Works from the outlets upstream, so that each cell is drawn towards its receiver's new height.
  void Incise(Field& heights) const {
    const float* floor = guides_.directed() ? guides_.floor.cells.data() : nullptr;
    drainage_.Upstream([this, floor, cells = heights.cells.data()](int cell) {
      const float below = std::max(cells[drainage_.Receiver(cell)], sea_m_);
      const float graded = grade_.cells[cell];
      const float excess = std::max(cells[cell] - below, 0.0F) - graded;
      const float drop =
          graded + std::max(excess, 0.0F) * kept_.cells[cell] + std::min(excess, 0.0F) * (1 - kSilting);
      const float height = below + std::min(drop, steepest_.cells[cell]);
      cells[cell] = floor != nullptr ? std::max(height, floor[cell]) : height;
    });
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

  const Orogeny& land_;
  const Guides& guides_;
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
  // For this step: the share of its drop that each cell keeps, the least drop it tends to, and the most it
  // can hold.
  Field kept_;
  Field grade_;
  Field steepest_;
  Drainage drainage_;
};

// Moves the land smoothly, so that its mean about each cell of a smaller grid comes nearer to `shape`.
void HoldShape(const Orogeny& orogeny, const Field& shape, const Guides& guides, Field& heights) {
  Field drift = Resample(heights, shape.width, Filter::kBilinear);
  ForEachCell(shape.width, [&](int x, int y) { drift.at(x, y) -= shape.at(x, y); });
  Smooth(drift, orogeny.is_file ? 1 : 2);
  const auto sea_m = static_cast<float>(orogeny.site.sea_level_m);
  const Resampler drifts(drift, Window::Whole(drift.width), Window::Whole(heights.width), Filter::kSpline);
  ParallelFor(heights.height, [&](int y) {
    const std::vector<float> row = drifts.Row(y);
    float* height = &heights.at(0, y);
    // The coast stays where it is.
    for (size_t x = 0; x < row.size(); ++x)
      height[x] = height[x] > sea_m ? std::max(height[x] - row[x], Mix(sea_m, height[x], 0.3F)) : height[x];
  });
  guides.Enforce(heights);
}

}  // namespace

absl::Status CutValleys(const Orogeny& orogeny, const Guides& guides, int steps, const Field* shape,
                        Field& heights, const ProgressCallback& on_progress) {
  if (heights.width < 3 || orogeny.relief_m < 1e-6F || orogeny.settings.strength == 0)
    return absl::OkStatus();
  Level level(orogeny, guides);
  for (int step = 0; step < steps; ++step) {
    level.Step(step, heights);
    // Every other step is enough, if the last is one of them.
    if (shape != nullptr && (steps - step) % 2 == 1) HoldShape(orogeny, *shape, guides, heights);
    KILN_RETURN_IF_ERROR(on_progress((step + 1.0) / steps));
  }
  return absl::OkStatus();
}

// It is warped on the way, which bends the valleys that ran straight along the smaller grid.
Field EnlargeValleys(const Field& eroded, const Field& its_target, const Guides& guides, const Site& site) {
  const int side = guides.target.width;
  const Field land = Resample(eroded, side, Filter::kSpline);
  const Field blurred = Resample(its_target, side, Filter::kSpline);
  const auto last = static_cast<float>(side - 1);
  const Places places = Warp({Random(site.seed, "meander").For(side), last / 10, 2, 0.4F}, side, 1.6F / last);
  const auto sea = static_cast<float>(site.sea_level_m);
  Field heights = Tabulate(side, [&](int x, int y) {
    const float first = guides.target.at(x, y);
    if (first <= sea) return first;
    const float moved = SampleBilinear(land, places.x.at(x, y) * last, places.y.at(x, y) * last);
    return std::max(moved + 0.5F * (first - blurred.at(x, y)), Mix(sea, first, 0.01F));
  });
  guides.Enforce(heights);
  return heights;
}

void BreachDams(const Site& site, const Guides& guides, Field& heights) {
  constexpr int kWidenings = 3;
  // The fraction of a channel's depth that is left after those widenings.
  constexpr float kLeft = 20.0F / 64;
  const auto sea = static_cast<float>(site.sea_level_m);
  Drainage drainage;
  // Water is routed right to the map's edge, since a fan may also cut an inlet off from the sea.
  Route(heights, -INFINITY, Random(site.seed, "dams"), drainage, guides.watershed);
  Field cut = heights;
  CarveOutlets(drainage, sea, static_cast<float>(1e-3 * site.cell_m), cut);
  ForEachCell(cut.width, [&](int x, int y) { cut.at(x, y) = heights.at(x, y) - cut.at(x, y); });
  Smooth(cut, kWidenings);
  ForEachCell(cut.width, [&](int x, int y) {
    heights.at(x, y) -= std::min(cut.at(x, y) / kLeft, 0.9F * std::max(heights.at(x, y) - sea, 0.0F));
  });
  guides.Enforce(heights);
}

}  // namespace kiln::terrain
