// Each fine pass enlarges the last, adds the source's finer detail and crags, and erodes them, after Schott
// et al., "Terrain Amplification using Multi-scale Erosion" (2024).
#include "jobs/terrain/sim/patch.h"

#include "jobs/terrain/sim/coast.h"
#include "jobs/terrain/sim/earthworks.h"
#include "jobs/terrain/sim/passes.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/rock.h"
#include "jobs/terrain/sim/scales.h"
#include "jobs/terrain/sim/settling.h"
#include "jobs/terrain/sim/thermal.h"

namespace kiln::terrain {
namespace {

// The manifest's own numbers of droplets and steps are for the full grid, and not a smaller pass or an
// overview.
Rainfall RainOn(const World& world, int side) {
  return FineRain(side == world.site.side ? world.erosion.fine : PassSettings(), world.site.WithSide(side));
}

int ReachAfterRain(const ErosionSettings& erosion) { return kSettlingReach + ReachOf(erosion.thermal); }

// Reads one of the basis's fields on a finer window. An empty one has `fallback` everywhere.
class BasisRows {
 public:
  BasisRows(const Field& field, const Basis& basis, const Window& window, float fallback,
            Filter filter = Filter::kBilinear)
      : width_(window.area.width), fallback_(fallback) {
    if (!field.cells.empty()) rows_.emplace(field, basis.window, window, filter);
  }

  std::vector<float> Row(int y) const { return rows_ ? rows_->Row(y) : std::vector(width_, fallback_); }

 private:
  int width_;
  float fallback_;
  std::optional<Resampler> rows_;
};

class PatchBuilder {
 public:
  PatchBuilder(const Brief& brief, const Basis& basis, Stages& stages)
      : brief_(brief), world_(brief.world), basis_(basis), stages_(stages) {}

  // The patch moves as the last grid did, so the source's finer detail survives, except where it is buried.
  void Enlarge(const Window& window) {
    const bool is_first = patch_.heights.cells.empty();
    const Window from = is_first ? basis_.window : patch_.window;
    const Field& coarse = is_first ? basis_.heights : patch_.heights;
    const Traces& traces = is_first ? basis_.traces : patch_.traces;
    const Field source = brief_.landform(from);
    const Field moved = Tabulate(source.width, source.height,
                                 [&](int x, int y) { return coarse.at(x, y) - source.at(x, y); });
    Patch fine{window, brief_.landform(window)};
    if (!traces.change.cells.empty()) {
      fine.traces = {Resampler(traces.change, from, window, Filter::kCubic).ReadAll(),
                     Resampler(traces.flow, from, window, Filter::kSpline).ReadAll()};
    }
    const Resampler sources(source, from, window, Filter::kCubic);
    const Resampler moves(moved, from, window, Filter::kCubic);
    const BasisRows burials(basis_.burial, basis_, window, 0);
    ParallelFor(window.area.height, [&](int y) {
      const std::vector<float> smooth = sources.Row(y);
      std::vector<float> move = moves.Row(y);
      const std::vector<float> burial = burials.Row(y);
      float* heights = &fine.heights.at(0, y);
      for (size_t x = 0; x < move.size(); ++x) {
        const float buried = (heights[x] - smooth[x]) * burial[x];
        heights[x] += move[x] - buried;
        move[x] = buried;
      }
      for (size_t x = 0; x < move.size() && !traces.change.cells.empty(); ++x)
        fine.traces.change.at(x, y) -= move[x];
    });
    last_side_ = from.side;
    patch_ = std::move(fine);
  }

  // Takes the patch to `window`, and erodes it. Only the part `needed` is then right.
  absl::Status Refine(const Window& window, const Window& needed, bool is_last) {
    const ErosionSettings& erosion = world_.erosion;
    const double until = is_last ? 0.56 : 0.34;
    std::optional<Ground> ground;
    KILN_RETURN_IF_ERROR(stages_.Run("fine", until, [&](const ProgressCallback& on_progress) {
      Enlarge(window);
      AddCrags();
      // The range leaves room for detail, and is the same for any window.
      const float slack = 0.05F * (basis_.highest_m - basis_.lowest_m);
      ground.emplace(patch_.heights, world_.site.WithSide(window.side).cell_m,
                     std::pair(basis_.lowest_m - slack, basis_.highest_m + slack), window.area.corner());
      return RunPass(world_, RainOn(world_, window.side), erosion.fine_scale,
                     needed.area.Grown(ReachAfterRain(erosion)), *ground, patch_.traces.flow, stages_,
                     on_progress);
    }));
    if (erosion.settle)
      KILN_RETURN_IF_ERROR(
          stages_.Run("settling", until + 0.02, [&] { SettleSediment(patch_.heights, *ground); }));
    return stages_.Run("thermal", until + 0.08, [&](const ProgressCallback& on_progress) {
      absl::Status status = Weather(erosion.thermal, *ground, on_progress);
      TakeHeights(*ground);
      ground.reset();
      for (Field* field : {&patch_.heights, &patch_.traces.change, &patch_.traces.flow})
        Crop(*field, window, needed);
      patch_.window = needed;
      return status;
    });
  }

  // Cliffs come after weathering, which would wear them down to scree.
  void AddCliffs() {
    const Window& window = patch_.window;
    const Site site = world_.site.WithSide(window.side);
    if (world_.erosion.ledges > 0) AddToRock(Ledges(world_, window.side));
    if (basis_.inland.cells.empty()) return;
    const BasisRows inlands(basis_.inland, basis_, window, 0, Filter::kCubic);
    const BasisRows cliffs(basis_.cliffs, basis_, window, 0);
    const BasisRows wears(basis_.wear, basis_, window, 1);
    ParallelFor(window.area.height, [&, site](int y) {
      const std::vector<float> inland = inlands.Row(y);
      const std::vector<float> cliff = cliffs.Row(y);
      const std::vector<float> wear = wears.Row(y);
      float* heights = &patch_.heights.at(0, y);
      for (size_t x = 0; x < wear.size(); ++x)
        heights[x] =
            Mix(heights[x], AfterWaves(heights[x], inland[x], cliff[x], site), Saturate(4 * wear[x]));
    });
  }

  Patch Finish() {
    AddEarthworks(world_, basis_, patch_);
    return std::move(patch_);
  }

 private:
  // Most ground has no bare rock, so each row is shaped only in the stretches that do.
  template <typename Shape>
  void AddToRock(const Shape& shape) {
    constexpr int kStretch = 128;
    const Window& window = patch_.window;
    const BasisRows rocks(basis_.rockiness, basis_, window, 0);
    const BasisRows wears(basis_.wear, basis_, window, 1);
    ParallelFor(window.area.height, [&](int y) {
      std::vector<float> rockiness = rocks.Row(y);
      const std::vector<float> wear = wears.Row(y);
      for (size_t x = 0; x < wear.size(); ++x) rockiness[x] *= Saturate(4 * wear[x]);
      for (int x = 0; x < window.area.width; x += kStretch) {
        const int length = std::min(kStretch, window.area.width - x);
        const std::span<const float> rock(&rockiness[x], length);
        if (std::ranges::count(rock, 0.0F) == length) continue;
        shape.Add({window.side, {window.area.x + x, window.area.y + y, length, 1}}, rock,
                  std::span(&patch_.heights.at(x, y), length));
      }
    });
  }

  void AddCrags() {
    if (world_.erosion.crags > 0 && patch_.window.side > last_side_)
      AddToRock(Crags(world_, last_side_, patch_.window.side));
  }

  void TakeHeights(const Ground& ground) {
    const BasisRows wears(basis_.wear, basis_, patch_.window, 1);
    ParallelFor(ground.height, [&, unit_m = ground.MetresPerUnit(), zero_m = ground.zero_m](int y) {
      const std::vector<float> wear = wears.Row(y);
      const int32_t* units = &ground.units.at(Ground::kMargin, Ground::kMargin + y);
      float* __restrict heights = &patch_.heights.at(0, y);
      float* __restrict changes = &patch_.traces.change.at(0, y);
      for (size_t x = 0; x < wear.size(); ++x) {
        const float change = (static_cast<float>(zero_m + units[x] * unit_m) - heights[x]) * wear[x];
        heights[x] += change;
        changes[x] += change;
      }
    });
  }

  const Brief& brief_;
  const World& world_;
  const Basis& basis_;
  Stages& stages_;
  Patch patch_;
  // The side of the grid that the patch was enlarged from.
  int last_side_ = 0;
};

}  // namespace

Field SurfaceOf(const Patch& patch, float sea_level_m) {
  return Tabulate(patch.heights.width, [&patch, sea_level_m](int x, int y) {
    return patch.water.at(x, y) > sea_level_m ? patch.water.at(x, y) : patch.heights.at(x, y);
  });
}

std::vector<Window> WindowsFor(const World& world, int coarse_side, const Window& wanted) {
  const std::vector<int> sides = FineSides(world.erosion, coarse_side, wanted.side);
  std::vector<Window> windows(sides.size() + 1);
  for (size_t i = sides.size(); i > 0; --i) {
    const bool is_last = i == sides.size();
    const int reach = RainOn(world, sides[i - 1]).Reach() + ReachAfterRain(world.erosion);
    windows[i] =
        (is_last ? wanted : windows[i + 1].On(sides[i - 1])).Grown(world.erosion.enabled ? reach : 0);
  }
  // Every pass reads the basis, and the first covers the most ground.
  windows[0] = windows[1].On(coarse_side).Grown(2);
  return windows;
}

absl::StatusOr<Patch> BuildPatch(const Brief& brief, const Basis& basis, const Window& wanted,
                                 Stages& stages) {
  const std::vector<Window> windows = WindowsFor(brief.world, basis.window.side, wanted);
  const bool erodes = brief.world.erosion.enabled;
  PatchBuilder builder(brief, basis, stages);
  if (!erodes) KILN_RETURN_IF_ERROR(stages.Run("source", 0.5, [&] { builder.Enlarge(wanted); }));
  for (size_t i = 1; erodes && i < windows.size(); ++i) {
    const bool is_last = i + 1 == windows.size();
    KILN_RETURN_IF_ERROR(
        builder.Refine(windows[i], is_last ? wanted : windows[i + 1].On(windows[i].side), is_last));
  }
  Patch patch;
  KILN_RETURN_IF_ERROR(stages.Run("earthworks", 0.68, [&] {
    if (erodes) builder.AddCliffs();
    patch = builder.Finish();
  }));
  return patch;
}

}  // namespace kiln::terrain
