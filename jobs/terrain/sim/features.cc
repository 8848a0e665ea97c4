// A feature is a function of the distance from its place or path. Noise stretches that distance and bends the
// path, so no edge is a circle or a line, and erosion then makes the slopes its own.
#include "jobs/terrain/sim/features.h"

#include <mutex>

#include "jobs/terrain/sim/lines.h"
#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/portable_math.h"

namespace kiln::terrain {
namespace {

// A cell near a feature.
struct Spot {
  int x;
  int y;
  // Its distance from the feature's middle, as a share of the way to the edge, and its metres beyond that
  // edge.
  float out;
  float beyond_m;
  // Noise from about -1 to 1, with waves as wide as the feature and a third of that.
  float swell;
  float lumps;
};

// How many radii from its middle a feature can change the land.
float ReachOf(const Feature& feature, const Site& site) {
  const bool has_skirt = feature.kind == Feature::kLake || feature.kind == Feature::kPlateau;
  const auto skirt_m = static_cast<float>(feature.height_m - site.sea_level_m + site.width_m() / 10);
  return has_skirt ? 4 + 2 * skirt_m / feature.radius_m : 3;
}

class Footprint {
 public:
  Footprint(const Feature& feature, const Site& site, int side)
      : feature_(feature),
        side_(side),
        cell_m_(static_cast<float>(site.WithSide(side).cell_m)),
        // It goes by the place, so that adding a feature changes no other.
        random_(Random(site.seed, "feature")
                    .For(std::lround(1e4 * feature.path[0].x))
                    .For(std::lround(1e4 * feature.path[0].y))),
        path_(WithRoundCorners(feature.path, feature.path.size() < 32 ? 2 : 0)) {
    for (glm::vec2& point : path_) point *= site.width_m();
  }

  // Calls `visit(spot)` for the cells up to `reach` radii from the middle, on all threads.
  template <typename Visit>
  void ForEachSpot(float reach, const Visit& visit) const {
    const float margin = (reach + 1.3F) * feature_.radius_m + cell_m_;
    Rect box = Rect::At(CellOf(path_[0]), {1, 1});
    for (const glm::vec2 point : path_)
      box = Union(box, Rect::At(CellOf(point - margin), CellOf(point + margin) - CellOf(point - margin) + 1));
    ParallelFor(box.height, [&](int row) {
      for (const Spot& spot : SpotsOfRow({side_, box}, row)) {
        if (spot.out < reach) visit(spot);
      }
    });
  }

  // Returns a unit vector of the feature's own.
  glm::vec2 Heading() const { return {Wave(random_.First()), Wave(random_.First() + 0.25F)}; }
  glm::vec2 OffsetOf(const Spot& spot) const { return glm::vec2(spot.x, spot.y) * cell_m_ - path_[0]; }

 private:
  glm::ivec2 CellOf(glm::vec2 place) const { return glm::clamp(place / cell_m_, 0.0F, side_ - 1.0F); }

  std::vector<Spot> SpotsOfRow(const Window& window, int row) const {
    const float radius = feature_.radius_m;
    const auto noise = [&](int which, float wavelength, int octaves, float gain) {
      return NoiseRow({random_.For(which), cell_m_ * (side_ - 1) / (wavelength * radius), octaves, gain},
                      window, row);
    };
    const std::vector<float> edge = noise(0, 2.4F, 5, 0.58F);
    const std::vector<float> swell = noise(1, 2.4F, 2, 0.4F);
    const std::vector<float> lumps = noise(2, 0.9F, 4, 0.5F);
    const std::vector<float> east = noise(3, 5, 2, 0.4F);
    const std::vector<float> south = noise(4, 5, 2, 0.4F);
    // A plateau's edge wanders only outwards, so all of what was asked for is level.
    const bool is_plateau = feature_.kind == Feature::kPlateau;
    const float bend = is_plateau || path_.size() == 1 ? 0 : 0.35F * radius;
    const float wander = feature_.kind == Feature::kVolcano ? 0.1F : 0.36F;
    std::vector<Spot> spots(window.area.width);
    for (size_t i = 0; i < spots.size(); ++i) {
      const glm::ivec2 cell = window.area.corner() + glm::ivec2(i, row);
      const float distance =
          DistanceTo(path_, glm::vec2(cell) * cell_m_ + bend * glm::vec2(east[i], south[i]));
      const float swing = edge[i] / std::sqrt(1 + 0.6F * edge[i] * edge[i]);
      // Far out, the edge's noise would only make pits, so it fades.
      const float natural_m =
          radius * (1 + wander * (swing * Ramp(3.5F, 1.6F, distance / radius) + (is_plateau ? 1.3F : 0)));
      // Even the smallest lake has a cell.
      const float edge_m = std::max(natural_m, feature_.kind == Feature::kLake ? 0.75F * cell_m_ : 0);
      const float out = distance < edge_m ? distance / edge_m : 1 + (distance - edge_m) / radius;
      spots[i] = {cell.x, cell.y, out, (out - 1) * radius, swell[i], lumps[i]};
    }
    return spots;
  }

  const Feature& feature_;
  int side_;
  float cell_m_;
  Random random_;
  Polyline path_;
};

// Each method shapes one cell for one kind of feature.
class Shaper {
 public:
  Shaper(const Feature& feature, const Site& site, Guides& guides)
      : feature_(feature),
        footprint_(feature, site, guides.target.width),
        guides_(guides),
        sea_(static_cast<float>(site.sea_level_m)),
        rise_(feature.height_m - sea_),
        cell_m_(static_cast<float>(site.WithSide(guides.target.width).cell_m)),
        reach_(ReachOf(feature, site)) {}

  void Run() const {
    constexpr std::array kShapes = {&Shaper::Range,  &Shaper::Hills,   &Shaper::Plateau, &Shaper::Bay,
                                    &Shaper::Island, &Shaper::Volcano, &Shaper::Lake};
    footprint_.ForEachSpot(reach_, [&](const Spot& spot) { (this->*kShapes.at(feature_.kind))(spot); });
  }

 private:
  float& Target(const Spot& spot) const { return guides_.target.at(spot.x, spot.y); }

  void RaiseTowards(const Spot& spot, float height, float share) const {
    Target(spot) = std::max(Target(spot), Mix(Target(spot), height, share));
  }

  // Returns what moves a floor or a ceiling out of the way, before the feature's reach ends.
  float Release(const Spot& spot) const {
    const float far = Ramp(0.55F * reach_, reach_, spot.out);
    return far * far * reach_ * feature_.radius_m;
  }

  // Returns how far a skirt has risen or fallen. It steepens, or a small, high feature would reach across the
  // map.
  float Falloff(float first_slope, float last_slope, float distance) const {
    return distance * Mix(first_slope, last_slope, distance / (distance + 3 * feature_.radius_m));
  }

  // Near the feature this is a ceiling. Further out it only lowers the target, which leaves erosion a free
  // hand. It cuts as little of another feature as a cliff allows.
  void Lower(const Spot& spot, float height) const {
    const float ceiling = height + Release(spot) + std::max(spot.beyond_m - feature_.radius_m, 0.0F);
    guides_.KeepBelow(spot.x, spot.y,
                      std::clamp(guides_.floor.at(spot.x, spot.y), ceiling, ceiling + 2 * spot.beyond_m));
    Target(spot) = std::max(std::min(Target(spot), height + Release(spot)), guides_.floor.at(spot.x, spot.y));
  }

  void Range(const Spot& spot) const {
    const float out = spot.out * (1 + 0.2F * spot.lumps);
    const float crest = sea_ + rise_ * (0.9F + 0.12F * spot.swell - 0.25F * std::abs(spot.lumps));
    const float share = 0.88F * Ramp(1.3F, 0, out) + 0.12F * Ramp(1.8F, 0.6F, out);
    // It may run out to sea, but there it ends in a coast, and is not cut by the map's edge.
    const int last = guides_.target.width - 1;
    const float from_edge =
        static_cast<float>(std::min({spot.x, spot.y, last - spot.x, last - spot.y})) / last;
    const float room = Mix(Ramp(0.04F, 0.2F, from_edge + 0.03F * spot.swell) * Ramp(1.3F, 0.5F, out), 1,
                           Ramp(-0.003F * rise_, 0.003F * rise_, Target(spot) - sea_ + 0.003F * rise_));
    RaiseTowards(spot, crest, share * room);
  }

  void Hills(const Spot& spot) const {
    const float rolling = Saturate(0.55F + 0.35F * spot.lumps + 0.15F * spot.swell);
    Target(spot) += feature_.height_m * rolling * Ramp(1.4F, 0.4F, spot.out);
  }

  void Island(const Spot& spot) const {
    const float inland = 1 - spot.out + 0.1F * spot.lumps;
    const float land = rise_ * inland * (0.25F + 0.75F * Ramp(0, 1, inland)) * (0.85F + 0.2F * spot.swell);
    // Beyond the shore lies a shelf, which then falls to the sea bed.
    RaiseTowards(spot, sea_ + (inland > 0 ? land : 0.03F * inland * feature_.radius_m),
                 Ramp(2.2F, 1.2F, spot.out));
  }

  void Bay(const Spot& spot) const {
    const float beyond = spot.beyond_m + 0.06F * feature_.radius_m * spot.lumps;
    const float bed = sea_ - feature_.depth_m * Saturate(-2 * beyond / feature_.radius_m);
    const float shore = sea_ + beyond * (0.05F + 0.2F * beyond / feature_.radius_m) * (1 + 0.4F * spot.swell);
    Target(spot) = std::min(Target(spot), beyond < 0 ? bed : shore + Release(spot));
  }

  // The ground about it dips before it may rise, so that streams pass round it and not across.
  void Plateau(const Spot& spot) const {
    const float top = feature_.height_m;
    // The shoulder is rounded, since a crease would show the grid's steps.
    const float past = std::max(spot.beyond_m - cell_m_, 0.0F);
    const float beyond = past * past / (past + 2.5F * cell_m_);
    if (beyond <= 0) {
      guides_.Pin(spot.x, spot.y, top);
    } else {
      const float to_ground = std::max(top - Target(spot), 0.02F * feature_.radius_m);
      const float dip = std::min({0.6F * beyond, 0.08F * feature_.radius_m, 0.5F * rise_, to_ground});
      const float away = std::max(beyond - 0.5F * feature_.radius_m, 0.0F);
      const float hills = Falloff(0.25F, 0.7F, away) + 0.1F * spot.swell * std::min(away, feature_.radius_m);
      Lower(spot, top - dip + hills);
      guides_.KeepAbove(spot.x, spot.y,
                        top - 0.95F * beyond - 0.25F * spot.lumps * std::min(beyond, feature_.radius_m) -
                            dip - Release(spot));
      const float apron =
          top - dip - 0.2F * rise_ * Ramp(0, 0.2F * rise_, beyond) - Falloff(0.25F, 0.6F, beyond);
      RaiseTowards(spot, apron - Release(spot), 1);
    }
    Smoothen(spot, Ramp(2 * cell_m_, 0, beyond));
  }

  // Its flanks steepen towards a crater, whose rim is breached on one side. Erosion may only furrow them.
  void Volcano(const Spot& spot) const {
    constexpr float kCrater = 0.11F;
    const float up = Saturate((1.25F - spot.out) / (1.25F - kCrater));
    const float breach =
        Ramp(0.85F, 1, glm::dot(glm::normalize(footprint_.OffsetOf(spot) + 1e-3F), footprint_.Heading()));
    const float depth = std::min(0.16F * rise_, 0.55F * kCrater * feature_.radius_m);
    const float base = Target(spot);
    const float rim = feature_.height_m - depth * (0.6F * breach + 0.15F * std::abs(spot.lumps));
    const float cone = std::min(Mix(base, feature_.height_m, up * (0.3F + 0.7F * up * up)), rim);
    if (spot.out < kCrater) {
      guides_.Pin(spot.x, spot.y,
                  std::min(rim, feature_.height_m - depth * Ramp(kCrater, 0.3F * kCrater, spot.out)));
      if (spot.out < 0.5F * kCrater) guides_.watershed.outlets.at(spot.x, spot.y) = Guides::kHollow;
    } else if (up > 0 && cone > base) {
      Target(spot) = cone;
      const float furrows = rise_ * (0.09F * Ramp(kCrater, 0.35F, spot.out) + Ramp(0.6F, 1.6F, spot.out));
      guides_.KeepAbove(spot.x, spot.y, cone - furrows);
      guides_.KeepBelow(spot.x, spot.y, cone + 0.2F * furrows);
    }
  }

  // It lies in a bowl among low hills, whether the source has a plain there or a mountain.
  void Lake(const Spot& spot) const {
    const float level = feature_.height_m;
    const float radius = feature_.radius_m;
    const float beyond = spot.beyond_m;
    Smoothen(spot, 0.9F * Ramp(2 * cell_m_, 0, std::abs(beyond)));
    if (beyond < 0) {
      guides_.Pin(spot.x, spot.y, level - feature_.depth_m * (0.02F + 0.98F * (1 - spot.out * spot.out)));
      guides_.watershed.outlets.at(spot.x, spot.y) = Guides::kLake;
      return;
    }
    const float ridge = 0.7F * radius + 2 * cell_m_;
    const float rim = level + 0.01F * radius * Ramp(0, cell_m_, beyond) + 0.03F * std::min(beyond, ridge);
    const float past = std::max(beyond - ridge, 0.0F);
    const float hills = std::min(beyond, ridge) * (0.16F + 0.1F * spot.swell) - Falloff(0.1F, 0.6F, past);
    RaiseTowards(spot, level + hills - Release(spot), 1);
    Lower(spot, rim + beyond * (0.1F + 0.35F * Ramp(0, 2 * radius, beyond)));
    guides_.KeepAbove(
        spot.x, spot.y,
        rim - Falloff(0.4F, 1, past) - 0.1F * spot.lumps * std::min(past, radius) - Release(spot));
  }

  // Keeps this share of the finer detail and erosion off a cell.
  void Smoothen(const Spot& spot, float share) const {
    guides_.burial.at(spot.x, spot.y) = std::max(guides_.burial.at(spot.x, spot.y), share);
    guides_.wear.at(spot.x, spot.y) *= 1 - share;
  }

  const Feature& feature_;
  Footprint footprint_;
  Guides& guides_;
  float sea_;
  // The feature's height above the sea.
  float rise_;
  float cell_m_;
  float reach_;
};

// Returns from -1 for black to 1 for white. An 8-bit picture has two mid-greys, and both give exactly 0.
float FromMidGrey(float level) {
  constexpr float kGrey = 1.0F / 255;
  return std::copysign(std::max(std::abs(level - 0.5F) - kGrey, 0.0F), level - 0.5F) / (0.5F - kGrey);
}

void ApplyWeatherMasks(const Brief& brief, const Window& window, Guides& guides) {
  const Direction& direction = brief.world.direction;
  const Field uplift = brief.MaskOn(direction.uplift, window);
  const Field hardness = brief.MaskOn(direction.hardness, window);
  Field& rain = guides.watershed.rain = brief.MaskOn(direction.rain, window);
  const auto sea = static_cast<float>(brief.world.site.sea_level_m);
  ForEachCell(window.side, [&](int x, int y) {
    float& target = guides.target.at(x, y);
    if (!uplift.cells.empty() && target > sea)
      target = Mix(sea, target, std::max(1 + FromMidGrey(uplift.at(x, y)), 0.02F));
    if (!hardness.cells.empty()) guides.wear.at(x, y) = Exp2(-2 * FromMidGrey(hardness.at(x, y)));
    if (!rain.cells.empty()) rain.at(x, y) = std::max(1 + FromMidGrey(rain.at(x, y)), 0.01F);
  });
}

void ApplySpareMask(const Field& spare, Guides& guides) {
  const auto [lowest, highest] = Extremes(guides.target);
  ForEachCell(spare.width, [&, relief = highest - lowest](int x, int y) {
    const float share = spare.at(x, y);
    if (share == 0) return;
    const float slack = 0.05F * relief * (1 - share) / share;
    guides.KeepWithin(x, y, slack, slack);
    guides.wear.at(x, y) *= 1 - share;
  });
}

}  // namespace

Guides GuidesOf(const Brief& brief, int side) {
  const Window window = Window::Whole(side);
  const Direction& direction = brief.world.direction;
  Guides guides{.target = brief.landform(window)};
  const std::array masks = {&direction.uplift, &direction.hardness, &direction.rain, &direction.spare};
  if (direction.features.empty() &&
      std::ranges::all_of(masks, [](const MaskFile* mask) { return mask->path.empty(); }))
    return guides;
  guides.Direct();
  ApplyWeatherMasks(brief, window, guides);
  for (const Feature& feature : direction.features) {
    if (feature.kind < Feature::kLake) Shaper(feature, brief.world.site, guides).Run();
  }
  ApplySpareMask(brief.MaskOn(direction.spare, window), guides);
  for (const Feature& feature : direction.features) {
    if (feature.kind == Feature::kLake) Shaper(feature, brief.world.site, guides).Run();
  }
  return guides;
}

void RestoreSummits(const World& world, const Guides& guides, Field& heights) {
  const auto sea = static_cast<float>(world.site.sea_level_m);
  for (const Feature& feature : world.direction.features) {
    const bool is_hills = feature.kind == Feature::kHills;
    if (feature.kind != Feature::kRange && feature.kind != Feature::kIsland && !is_hills) continue;
    const Footprint footprint(feature, world.site, heights.width);
    std::mutex mutex;
    float top = sea;
    float wanted = sea;
    footprint.ForEachSpot(0.6F, [&](const Spot& spot) {
      const std::lock_guard lock(mutex);
      top = std::max(top, heights.at(spot.x, spot.y));
      wanted = std::max(wanted, guides.target.at(spot.x, spot.y));
    });
    // If a higher feature overlaps it, that one decides.
    if (top == sea || (!is_hills && wanted > sea + 1.15F * (feature.height_m - sea))) continue;
    const float gain = std::min(((is_hills ? wanted : feature.height_m) - sea) / (top - sea), 3.0F);
    footprint.ForEachSpot(1.8F, [&](const Spot& spot) {
      float& height = heights.at(spot.x, spot.y);
      if (height > sea) height = Mix(sea, height, Mix(1, gain, Ramp(1.8F, 0.6F, spot.out)));
    });
  }
  guides.Enforce(heights);
}

std::vector<int> CellsOfLake(const World& world, const Feature& lake, int side) {
  std::mutex mutex;
  std::vector<int> cells;
  Footprint(lake, world.site, side).ForEachSpot(1, [&](const Spot& spot) {
    const std::lock_guard lock(mutex);
    cells.push_back(spot.y * side + spot.x);
  });
  std::ranges::sort(cells);
  return cells;
}

}  // namespace kiln::terrain
