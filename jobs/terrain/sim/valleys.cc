#include "jobs/terrain/sim/valleys.h"

#include "base/numbers.h"
#include "image/slopes.h"
#include "jobs/terrain/sim/features.h"
#include "jobs/terrain/sim/lakes.h"
#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/scales.h"
#include "jobs/terrain/sim/stream_power.h"

namespace kiln::terrain {
namespace {

// A file's gullies are cut at this strength, into bumps of this share of the step between two cells.
constexpr double kGullyStrength = 0.2;
constexpr float kGullySeeds = 0.35F;
// Its cliffs may stay this steep.
constexpr double kGullySlopeDeg = 80;
constexpr double kLargeCellM = 20;
// Courses on land that keeps its shape are planned on a grid of this side, which shows its valleys.
constexpr int kPlanningSide = 511;
// A gully is no deeper than the ground falls over this share of the map, so level ground gets none.
constexpr float kGullyRun = 1.0F / 40;

bool ReshapesLand(const World& world) {
  return std::ranges::any_of(world.direction.features,
                             [](const Feature& feature) { return feature.kind != Feature::kRoad; });
}

class ValleyCascade {
 public:
  ValleyCascade(const Brief& brief, std::vector<Fault>& faults)
      : brief_(brief), world_(brief.world), faults_(faults), sides_(ValleySides(brief)) {}

  // The trunks form on the small grids, where steps are cheap. The finer ones hold the shape that those
  // leave.
  absl::Status Raise(const ProgressCallback& on_progress) {
    Field& heights = valleys_.heights = (valleys_.guides = GuidesWithCourses(sides_[0])).target;
    const Orogeny orogeny = OrogenyOf(heights);
    const Elevations& range = world_.elevations;
    const double ceiling =
        std::clamp<double>(Extremes(heights).second, range.max - 0.02 * range.span(), range.max);
    for (const int side : sides_) {
      const bool is_first = side == sides_[0];
      const bool shapes = is_first || side <= kShapingSide;
      const Field shape = is_first ? Field() : std::move(heights);
      if (!is_first) {
        const Field its_target = std::exchange(valleys_.guides, GuidesWithCourses(side)).target;
        heights = EnlargeValleys(shape, its_target, valleys_.guides, world_.site);
      }
      const int steps = shapes ? 2 * orogeny.settings.steps : HoldingSteps(side);
      KILN_RETURN_IF_ERROR(CutValleys(orogeny, valleys_.guides, steps, shapes ? nullptr : &shape, heights,
                                      ProgressOn(side, on_progress)));
      KeepUnder(ceiling);
      RestoreSummits(world_, valleys_.guides, heights);
      if (is_first)
        valleys_.courses =
            PlanCourses(world_, spares_source_ ? GuidesOf(brief_, kPlanningSide).target : heights, faults_);
    }
    if (sides_.size() == 1) (valleys_.guides = GuidesWithCourses(sides_[0])).Enforce(heights);
    valleys_.drains = true;
    return absl::OkStatus();
  }

  // A file's features need valleys too, so this raises them, and leaves all of the other ground as it is.
  absl::Status Sculpt(const ProgressCallback& on_progress) {
    spares_source_ = true;
    KILN_RETURN_IF_ERROR(Raise(on_progress));
    spares_source_ = valleys_.drains = false;
    sculpted_ = Tabulate(sides_.back(), [&](int x, int y) {
      return valleys_.heights.at(x, y) - valleys_.guides.target.at(x, y);
    });
    return absl::OkStatus();
  }

  // The source keeps its own shape, but for the features.
  void Keep() {
    if (!world_.direction.features.empty() && sculpted_.cells.empty())
      valleys_.courses = PlanCourses(world_, GuidesOf(brief_, kPlanningSide).target, faults_);
    valleys_.guides = GuidesWithCourses(sides_.back());
    valleys_.heights = valleys_.guides.target;
    RestoreSummits(world_, valleys_.guides, valleys_.heights);
  }

  // Cuts gullies on each grid that is finer than the file, and holds the file's own heights.
  absl::Status AddGullies(const ProgressCallback& on_progress) {
    std::erase_if(sides_, [&](int side) { return side < brief_.file_side * 3 / 2; });
    if (sides_.empty()) return absl::OkStatus();
    const Field shape = Resample(valleys_.heights, brief_.file_side, Filter::kBilinear);
    Orogeny orogeny = OrogenyOf(shape);
    orogeny.settings.strength *= kGullyStrength;
    orogeny.settings.uplift = 0;
    orogeny.settings.max_slope_deg = kGullySlopeDeg;
    orogeny.is_file = true;
    Field gullies;
    for (const int side : sides_) {
      Guides& guides = valleys_.guides = GuidesWithCourses(side);
      KeepFlats(guides);
      KeepHollows(guides);
      Field& heights = valleys_.heights = Roughened(guides.target, gullies);
      guides.Enforce(heights);
      KILN_RETURN_IF_ERROR(CutValleys(orogeny, guides, orogeny.settings.steps, &shape, heights,
                                      ProgressOn(side, on_progress)));
      gullies = Tabulate(side, [&](int x, int y) { return heights.at(x, y) - guides.target.at(x, y); });
    }
    valleys_.drains = true;
    return absl::OkStatus();
  }

  Valleys Take() { return std::move(valleys_); }

 private:
  // Large cells only start the tributaries that a finer grid finishes, so they take fewer steps.
  int HoldingSteps(int side) const {
    const bool starts = !world_.erosion.coarse_factor && world_.site.WithSide(side).cell_m > kLargeCellM;
    return CeilDivide(world_.erosion.stream_power.steps, starts ? 2 : 1);
  }

  Guides GuidesWithCourses(int side) const {
    Guides guides = GuidesOf(brief_, side);
    GuideAlong(valleys_.courses, world_.site.WithSide(side), guides);
    if (spares_source_) SpareSource(guides);
    if (sculpted_.cells.empty()) return guides;
    const Field valleys = Resample(sculpted_, side, Filter::kBilinear);
    ForEachCell(side, [&](int x, int y) { guides.target.at(x, y) += valleys.at(x, y); });
    guides.Enforce(guides.target);
    return guides;
  }

  // Erosion may move a cell only as far as the features have.
  void SpareSource(Guides& guides) const {
    const Field source = brief_.landform(Window::Whole(guides.target.width));
    ForEachCell(source.width, [&](int x, int y) {
      const float moved = std::abs(guides.target.at(x, y) - source.at(x, y));
      guides.KeepWithin(x, y, moved, 0.3F * moved);
    });
  }

  Orogeny OrogenyOf(const Field& land) const {
    const auto [lowest, highest] = Extremes(land);
    const float base = std::max(static_cast<float>(world_.site.sea_level_m), lowest);
    return {world_.erosion.stream_power, world_.erosion.strata, world_.site, base, highest - base};
  }

  ProgressCallback ProgressOn(int side, const ProgressCallback& on_progress) const {
    const double share = static_cast<double>(side) / sides_.back();
    return [=, &on_progress](double done) { return on_progress(share * share * (0.6 + 0.4 * done)); };
  }

  // Scales the land down, if it passes the ceiling.
  void KeepUnder(double ceiling_m) {
    Field& heights = valleys_.heights;
    const Orogeny land = OrogenyOf(heights);
    if (land.base_m + land.relief_m <= ceiling_m || ceiling_m <= land.base_m) return;
    const auto scale = static_cast<float>((ceiling_m - land.base_m) / land.relief_m);
    for (float& height : heights.cells) height = std::min(height, Mix(land.base_m, height, scale));
  }

  static void KeepFlats(Guides& guides) {
    const int side = guides.target.width;
    Field room = Blank<float>(side, side);
    ParallelFor(side, [&](int y) {
      const RowSlopes slopes(guides.target, 1 / (kGullyRun * static_cast<float>(side)), y);
      for (int x = 0; x < side; ++x) room.at(x, y) = slopes.Steepest(x);
    });
    Smooth(room, 6);
    guides.Direct();
    ForEachCell(side, [&](int x, int y) { guides.KeepWithin(x, y, room.at(x, y), room.at(x, y)); });
  }

  // A file's closed basins are its own, so they are held, with their rims.
  void KeepHollows(Guides& guides) const {
    const Site site = world_.site.WithSide(guides.target.width);
    Drainage drainage;
    Route(guides.target, static_cast<float>(site.sea_level_m), Random(site.seed, "hollows"), drainage,
          guides.watershed);
    for (const Lake& lake : FindLakes(guides.target, drainage, static_cast<float>(site.cell_m))) {
      for (const int cell : lake.cells) {
        for (const int offset : drainage.offsets)
          guides.floor.cells[cell + offset] = guides.ceiling.cells[cell + offset] =
              guides.target.cells[cell + offset];
        guides.watershed.outlets.cells[cell] = Guides::kHollow;
      }
    }
  }

  // Adds a smaller grid's gullies, and bumps on the slopes, from which the next ones start.
  Field Roughened(const Field& land, const Field& gullies) const {
    const int side = land.width;
    Field rough = gullies.cells.empty() ? Blank<float>(side, side) : Resample(gullies, side, Filter::kSpline);
    const Noise bumps{Random(world_.site.seed, "bumps").For(side), static_cast<float>(side) / 7, 2, 0.6F};
    ParallelFor(side, [&](int y) {
      const RowSlopes slopes(land, 1, y);
      const std::vector<float> noise = NoiseRow(bumps, Window::Whole(side), y);
      for (int x = 0; x < side; ++x) {
        const float step = slopes.Steepest(x);
        const bool is_land = land.at(x, y) > world_.site.sea_level_m;
        rough.at(x, y) = land.at(x, y) + (is_land ? rough.at(x, y) + kGullySeeds * step * noise[x] : 0);
      }
    });
    return rough;
  }

  const Brief& brief_;
  const World& world_;
  std::vector<Fault>& faults_;
  std::vector<int> sides_;
  Valleys valleys_;
  bool spares_source_ = false;
  // What Sculpt did to the coarse grid, in metres. It is empty if that has not run.
  Field sculpted_;
};

}  // namespace

absl::StatusOr<Valleys> FormValleys(const Brief& brief, Stages& stages, std::vector<Fault>& faults) {
  const ErosionSettings& erosion = brief.world.erosion;
  ValleyCascade cascade(brief, faults);
  if (erosion.enabled && erosion.stream_power.enabled) {
    KILN_RETURN_IF_ERROR(
        stages.Run("stream_power", 0.2, [&](const ProgressCallback& on) { return cascade.Raise(on); }));
    return cascade.Take();
  }
  if (erosion.enabled && brief.world.source.kind == Source::Kind::kFile && ReshapesLand(brief.world))
    KILN_RETURN_IF_ERROR(
        stages.Run("stream_power", 0.12, [&](const ProgressCallback& on) { return cascade.Sculpt(on); }));
  KILN_RETURN_IF_ERROR(stages.Run("source", 0.06, [&] { cascade.Keep(); }));
  if (erosion.enabled && brief.file_side > 0)
    KILN_RETURN_IF_ERROR(
        stages.Run("stream_power", 0.2, [&](const ProgressCallback& on) { return cascade.AddGullies(on); }));
  return cascade.Take();
}

}  // namespace kiln::terrain
