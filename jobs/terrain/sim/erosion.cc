#include "jobs/terrain/sim/erosion.h"

#include <ctime>
#include <vector>

#include "jobs/terrain/sim/drainage.h"
#include "jobs/terrain/sim/rain.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/settling.h"
#include "jobs/terrain/sim/stream_power.h"
#include "jobs/terrain/sim/thermal.h"

namespace kiln::terrain {
namespace {

// Sediment this deep, in cell widths of the full map, buries the source's fine detail.
constexpr double kBuryingDepth = 0.3;

// Scales the land down, if it passes the ceiling.
void KeepUnder(double ceiling_m, double sea_level_m, Field& heights) {
  const auto [lowest, highest] = Extremes(heights);
  const float base = std::max(static_cast<float>(sea_level_m), lowest);
  if (highest <= ceiling_m || ceiling_m <= base) return;
  const auto scale = static_cast<float>((ceiling_m - base) / (highest - base));
  for (float& height : heights.cells) height = std::min(height, Mix(base, height, scale));
}

// Cuts channels a few cells wide through the sediment fans that dam valleys. Droplets die too soon to do it.
void BreachDams(const Site& site, float cell_m, Field& heights) {
  constexpr int kWidenings = 3;
  // The fraction of a channel's depth that is left after those widenings.
  constexpr float kLeft = 20.0F / 64;
  const auto sea = static_cast<float>(site.sea_level_m);
  Drainage drainage;
  // Water is routed right to the map's edge, since a fan may also cut an inlet off from the sea.
  Route(heights, -INFINITY, Random(site.seed, "dams"), drainage);
  Field cut = heights;
  CarveOutlets(drainage, sea, 1e-3F * cell_m, cut);
  ForEachCell(cut.width, [&](int x, int y) { cut.at(x, y) = heights.at(x, y) - cut.at(x, y); });
  Smooth(cut, kWidenings);
  ForEachCell(cut.width, [&](int x, int y) {
    heights.at(x, y) -= std::min(cut.at(x, y) / kLeft, 0.9F * std::max(heights.at(x, y) - sea, 0.0F));
  });
}

class Eroder {
 public:
  Eroder(const ErosionSettings& settings, const Site& site, Field& heights, Traces& traces, Stages& stages)
      : settings_(settings), site_(site), heights_(heights), traces_(traces), stages_(stages) {}

  absl::Status RunCoarse(double ceiling_m) {
    const int side = std::max((site_.side + settings_.coarse_factor - 1) / settings_.coarse_factor, 2);
    const Field before = Resample(heights_, side, Filter::kBox);
    Field valleys = before;
    if (settings_.stream_power.enabled) {
      KILN_RETURN_IF_ERROR(stages_.Run("stream_power", 0.2, [&](const ProgressCallback& on_progress) {
        return CutValleys(settings_.stream_power, settings_.strata, site_, valleys, on_progress);
      }));
      KeepUnder(std::max<double>(ceiling_m, Extremes(before).second), site_.sea_level_m, valleys);
    }
    return stages_.Run("coarse", 0.28, [&](const ProgressCallback& on_progress) {
      return RainOnCoarse(before, valleys, on_progress);
    });
  }

  absl::Status RunFine() {
    std::optional<Ground> ground;
    KILN_RETURN_IF_ERROR(stages_.Run("fine", 0.55, [&](const ProgressCallback& on_progress) {
      ground.emplace(heights_, site_.cell_m);
      return RunPass("fine", settings_.fine, settings_.fine_scale, *ground, traces_.flow, on_progress);
    }));
    if (settings_.settle) {
      KILN_RETURN_IF_ERROR(stages_.Run("settling", 0.58, [&] { SettleSediment(heights_, *ground); }));
    }
    return stages_.Run("thermal", 0.65, [&](const ProgressCallback& on_progress) {
      absl::Status status = Weather(settings_.thermal, *ground, on_progress);
      Field after = ground->Heights();
      ForEachCell(site_.side,
                  [&](int x, int y) { traces_.change.at(x, y) += after.at(x, y) - heights_.at(x, y); });
      heights_ = std::move(after);
      return status;
    });
  }

 private:
  absl::Status RainOnCoarse(const Field& before, const Field& valleys, const ProgressCallback& on_progress) {
    const int side = before.width;
    Ground ground(valleys, site_.cell_m * site_.side / side);
    Field flow(side, side);
    KILN_RETURN_IF_ERROR(RunPass("coarse", settings_.coarse, 1, ground, flow, on_progress));
    Field after = ground.Heights();
    if (settings_.stream_power.enabled) BreachDams(site_, static_cast<float>(ground.cell_m), after);
    const Field change = Tabulate(side, [&](int x, int y) { return after.at(x, y) - valleys.at(x, y); });
    traces_ = {Resample(change, site_.side, Filter::kSpline), Resample(flow, site_.side, Filter::kSpline)};
    ApplyDelta(before, after);
    return absl::OkStatus();
  }

  // Adds the droplets that passed each cell to `flow`.
  absl::Status RunPass(const std::string& name, const PassSettings& settings, double cutting, Ground& ground,
                       Field& flow, const ProgressCallback& on_progress) {
    DropletPass pass{settings_.droplet, Strata(settings_.strata, site_.seed), settings.lifetime,
                     ground.UnitsOf(site_.sea_level_m)};
    pass.settings.erode_rate *= cutting;
    const int64_t droplets =
        settings.droplets.value_or(std::llround(settings.droplets_per_cell * ground.side * ground.side));
    Grid<uint32_t> water(ground.units.width, ground.units.height);
    const std::clock_t start = std::clock();
    KILN_ASSIGN_OR_RETURN(const DropletTally tally,
                          Rain(pass, droplets, Random(site_.seed, name), ground, water, on_progress));
    stages_.Count("droplet_cpu_seconds", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    stages_.Count("droplet_steps", static_cast<double>(tally.steps));
    ForEachCell(ground.side, [&](int x, int y) {
      flow.at(x, y) +=
          static_cast<float>(water.at(x + Ground::kMargin, y + Ground::kMargin)) / kFlowPerDroplet;
    });
    return absl::OkStatus();
  }

  // Moves the full map as the coarse one moved, so that its fine detail survives, except under sediment.
  void ApplyDelta(const Field& before, const Field& after) {
    const int side = site_.side;
    const Resampler old_rows(before, side, Filter::kSpline);
    const Resampler new_rows(after, side, Filter::kSpline);
    ParallelFor(side, [&](int y) {
      const auto burying_m = static_cast<float>(kBuryingDepth * site_.cell_m);
      std::vector<float> old_row(side);
      std::vector<float> new_row(side);
      old_rows.Read(y, old_row);
      new_rows.Read(y, new_row);
      for (int x = 0; x < side; ++x) {
        float& change = traces_.change.at(x, y);
        const float buried = (heights_.at(x, y) - old_row[x]) * Ramp(0, burying_m, change);
        heights_.at(x, y) += new_row[x] - old_row[x] - buried;
        change -= buried;
      }
    });
  }

  const ErosionSettings& settings_;
  const Site& site_;
  Field& heights_;
  Traces& traces_;
  Stages& stages_;
};

}  // namespace

absl::Status Erode(const ErosionSettings& settings, const Site& site, double ceiling_m, Field& heights,
                   Traces& traces, Stages& stages) {
  if (!settings.enabled) return absl::OkStatus();
  Eroder eroder(settings, site, heights, traces, stages);
  KILN_RETURN_IF_ERROR(eroder.RunCoarse(ceiling_m));
  return eroder.RunFine();
}

}  // namespace kiln::terrain
