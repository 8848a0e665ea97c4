#include "jobs/terrain/sim/basis.h"

#include <fmt/core.h>

#include "image/slopes.h"
#include "jobs/terrain/sim/coast.h"
#include "jobs/terrain/sim/passes.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/roads.h"
#include "jobs/terrain/sim/scales.h"
#include "jobs/terrain/sim/spawn_pad.h"
#include "jobs/terrain/sim/stream_power.h"
#include "jobs/terrain/sim/valleys.h"

namespace kiln::terrain {
namespace {

// Sediment this deep, in coarse cells, buries the source's finer detail.
constexpr double kBuryingDepth = 0.075;
// Rock starts to break through the soil at the first of these slopes.
constexpr float kSoilSlope = 0.35F;
constexpr float kBareSlope = 0.8F;

// Hills stand on other ground, so the reader cannot tell how high they will reach.
void CheckHeadroom(const World& world, const Field& heights, std::vector<Fault>& faults) {
  const Direction& direction = world.direction;
  if (direction.features.empty() && direction.uplift.path.empty()) return;
  const float highest = Extremes(heights).second;
  if (highest <= world.elevations.max + 0.01 * world.elevations.span()) return;
  faults.push_back(
      {"/elevation_m",
       fmt::format(
           "the features and masks raise the land to {:.0f} m, above the world's {} m; widen this range",
           highest, world.elevations.max)});
}

class BasisBuilder {
 public:
  BasisBuilder(const Brief& brief, Valleys valleys, Stages& stages)
      : world_(brief.world),
        site_(world_.site.WithSide(valleys.heights.width)),
        guides_(std::move(valleys.guides)),
        courses_(std::move(valleys.courses)),
        drains_(valleys.drains),
        stages_(stages),
        basis_{.window = Window::Whole(site_.side), .heights = std::move(valleys.heights)} {
    basis_.burial = std::move(guides_.burial);
    basis_.wear = guides_.wear;
    const Field& rain = guides_.watershed.rain;
    ForEachCell(rain.width, [&](int x, int y) { basis_.wear.at(x, y) *= std::sqrt(rain.at(x, y)); });
    if (guides_.directed()) Clamp(0, 1.5, basis_.wear);
  }

  absl::Status RainOnValleys(const ProgressCallback& on_progress) {
    Field& heights = basis_.heights;
    Traces& traces = basis_.traces = {heights, Blank<float>(site_.side, site_.side)};
    Ground ground(heights, site_.cell_m);
    KILN_RETURN_IF_ERROR(RunPass(world_, CoarseRain(world_.erosion.coarse, site_), 1, basis_.window.area,
                                 ground, traces.flow, stages_, on_progress));
    heights = ground.Heights();
    ForEachCell(basis_.wear.width, [&](int x, int y) {
      heights.at(x, y) = Mix(traces.change.at(x, y), heights.at(x, y), basis_.wear.at(x, y));
    });
    guides_.Enforce(heights);
    if (drains_) BreachDams(site_, guides_, heights);
    if (basis_.burial.cells.empty()) basis_.burial = Blank<float>(site_.side, site_.side);
    ForEachCell(site_.side, [&, burying_m = static_cast<float>(kBuryingDepth * site_.cell_m)](int x, int y) {
      const float change = traces.change.at(x, y) = heights.at(x, y) - traces.change.at(x, y);
      basis_.burial.at(x, y) = std::max(basis_.burial.at(x, y), Ramp(0, burying_m, change));
    });
    FindRockiness();
    if (world_.erosion.coasts) SurveyCoast(site_, heights, basis_.inland, basis_.cliffs);
    return absl::OkStatus();
  }

  // Water and roads must see the coast and the spawn pad, which the fine grid gives their final shapes.
  void AddWater(std::vector<Fault>& faults) {
    std::tie(basis_.lowest_m, basis_.highest_m) = Extremes(basis_.heights);
    surface_ = basis_.heights;
    ForEachCell(basis_.inland.width, [&](int x, int y) {
      const float worn = AfterWaves(surface_.at(x, y), basis_.inland.at(x, y), basis_.cliffs.at(x, y), site_);
      surface_.at(x, y) =
          Mix(surface_.at(x, y), worn, guides_.directed() ? Saturate(4 * basis_.wear.at(x, y)) : 1);
    });
    basis_.spawn_m = SpawnLevel(world_.SpawnPadM(), site_, surface_);
    LevelSpawnPad(world_.SpawnPadM(), basis_.spawn_m, site_, basis_.window, surface_);
    waters_ = FindWaters(world_, surface_, guides_, courses_);
    if (!waters_.lakes.empty()) MapLakes();
    if (world_.direction.Bounds(&Rule::shore_m)) MapShore();
    KeepPadDry(faults);
    basis_.wetness = std::move(waters_.wetness);
  }

  absl::Status AddRoads(std::vector<Fault>& faults, const ProgressCallback& on_progress) {
    const std::vector<Feature>& features = world_.direction.features;
    float widest = 0;
    for (const Feature& road : features)
      widest = std::max(widest, road.kind == Feature::kRoad ? 2 * road.radius_m : 0);
    RoadNetwork network(widest + static_cast<float>(site_.cell_m));
    for (size_t i = 0; i < features.size(); ++i) {
      if (features[i].kind != Feature::kRoad) continue;
      const Country country(site_, surface_, waters_, basis_.wear, network, 2 * features[i].radius_m);
      if (std::optional<Line> road = SurveyRoad(features[i], country, faults)) network.Add(*std::move(road));
      KILN_RETURN_IF_ERROR(on_progress(static_cast<double>(i) / static_cast<double>(features.size())));
    }
    basis_.roads = std::move(network).Finish();
    return absl::OkStatus();
  }

  Basis Take() {
    basis_.lakes = std::move(waters_.lakes);
    basis_.rivers = std::move(waters_.rivers);
    return std::move(basis_);
  }

 private:
  void FindRockiness() {
    if (world_.erosion.crags == 0 && world_.erosion.ledges == 0) return;
    Field& rockiness = basis_.rockiness = Blank<float>(site_.side, site_.side);
    ParallelFor(site_.side, [&](int y) {
      const RowSlopes slopes(basis_.heights, static_cast<float>(site_.cell_m), y);
      for (int x = 0; x < site_.side; ++x) {
        const float slope = slopes.Steepest(x);
        rockiness.at(x, y) = Ramp(kSoilSlope, kBareSlope, slope) * (1 - basis_.burial.at(x, y));
      }
    });
    Smooth(rockiness, 1);
  }

  // The land's own rivers go round the spawn pad, and in a lake it is an island.
  void KeepPadDry(std::vector<Fault>& faults) {
    const auto radius = static_cast<float>(world_.SpawnPadM());
    if (radius == 0) return;
    const glm::vec2 middle(static_cast<float>(site_.width_m() / 2));
    for (const Lake& lake : waters_.lakes) {
      if (std::ranges::binary_search(lake.cells, site_.side / 2 * (site_.side + 1)))
        basis_.spawn_m = lake.level_m + radius / 30;
    }
    for (const Course& course : courses_) {
      const auto is_on_pad = [&](const Station& station) {
        return glm::distance(station.place, middle) < radius;
      };
      if (course.feature->kind != Feature::kLake && std::ranges::any_of(course.line.stations, is_on_pad))
        faults.push_back(
            {course.feature->pointer, "it crosses the spawn pad; move it, or set spawn_pad_m to 0"});
    }
  }

  void MapLakes() {
    basis_.lake_levels = std::move(waters_.lake_levels);
    basis_.lake_depths = Blank<float>(site_.side, site_.side);
    for (const Lake& lake : waters_.lakes) {
      for (const int cell : lake.cells)
        basis_.lake_depths.cells[cell] = std::max(lake.level_m - surface_.cells[cell], 1e-3F);
    }
    for (const Lake& lake : waters_.lakes) MapBanks(lake);
  }

  void MapShore() {
    const auto sea = static_cast<float>(site_.sea_level_m);
    const Field dryness = Tabulate(site_.side, [&](int x, int y) {
      const float depth = waters_.lakes.empty() ? 0 : basis_.lake_depths.at(x, y);
      return depth != 0 ? -depth : surface_.at(x, y) - sea;
    });
    basis_.shore = DistanceFromZero(dryness, static_cast<float>(site_.cell_m));
  }

  // The dry cells around a lake get its negative depth, so that the shore lies where that passes 0.
  void MapBanks(const Lake& lake) {
    const float least = 0.01F * static_cast<float>(site_.cell_m);
    for (const int cell : lake.cells) {
      for (int i = 0; i < 9; ++i) {
        const glm::ivec2 at(cell % site_.side + i % 3 - 1, cell / site_.side + i / 3 - 1);
        if (!surface_.Contains(at) || !std::isinf(basis_.lake_levels.at(at))) continue;
        basis_.lake_depths.at(at) = std::min(lake.level_m - surface_.at(at), -least);
      }
    }
  }

  const World& world_;
  Site site_;
  Guides guides_;
  std::vector<Course> courses_;
  bool drains_;
  Stages& stages_;
  Basis basis_;
  Field surface_;
  Waters waters_;
};

}  // namespace

absl::StatusOr<Basis> BuildBasis(const Brief& brief, Stages& stages, std::vector<Fault>& faults) {
  KILN_ASSIGN_OR_RETURN(Valleys valleys, FormValleys(brief, stages, faults));
  CheckHeadroom(brief.world, valleys.heights, faults);
  BasisBuilder builder(brief, std::move(valleys), stages);
  if (brief.world.erosion.enabled)
    KILN_RETURN_IF_ERROR(
        stages.Run("coarse", 0.26, [&](const ProgressCallback& on) { return builder.RainOnValleys(on); }));
  KILN_RETURN_IF_ERROR(stages.Run("water", 0.28, [&] { builder.AddWater(faults); }));
  KILN_RETURN_IF_ERROR(
      stages.Run("roads", 0.3, [&](const ProgressCallback& on) { return builder.AddRoads(faults, on); }));
  return builder.Take();
}

}  // namespace kiln::terrain
