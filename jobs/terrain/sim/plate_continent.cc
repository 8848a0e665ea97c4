// Plates are Voronoi cells with bent borders, each with a motion. What a border does to the land depends on
// how fast its two plates close, part and slide.
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <tuple>
#include <vector>

#include "jobs/terrain/sim/continent.h"
#include "jobs/terrain/sim/landform.h"
#include "jobs/terrain/sim/noise.h"

namespace kiln::terrain {
namespace {

// Lengths are shares of the map's width.
struct Plate {
  glm::vec2 centre;
  glm::vec2 motion;
  // The crust's thickness, from 0 to 1.
  float thickness;
};

glm::vec2 PointIn(const Random& random) { return {random.First(), random.Second()}; }

// Each centre is the best of a few tries at keeping away from the rest, so that no plate is a sliver.
std::vector<Plate> ScatterPlates(int count, const Random& random) {
  std::vector<Plate> plates;
  for (int i = 0; i < count; ++i) {
    glm::vec2 best{};
    float widest_gap = -1;
    for (int attempt = 0; attempt < 4; ++attempt) {
      const glm::vec2 centre = 0.08F + 0.84F * PointIn(random.For(i).For(attempt));
      float gap = 2;
      for (const Plate& plate : plates) gap = std::min(gap, glm::distance(centre, plate.centre));
      if (gap > widest_gap) std::tie(best, widest_gap) = std::pair(centre, gap);
    }
    const glm::vec2 motion = PointIn(random.For(i).For(-1)) - 0.5F + 1e-4F;
    plates.push_back({best, glm::normalize(motion), random.For(i).For(-2).First()});
  }
  return plates;
}

// How strongly a border forms each feature, from 0 to 1.
struct Activity {
  float range;
  float rift;
  float fault;
};

Activity ActivityOf(const Plate& a, const Plate& b) {
  const glm::vec2 across = glm::normalize(b.centre - a.centre);
  const glm::vec2 relative = a.motion - b.motion;
  const float closing = glm::dot(relative, across);
  const float sliding = std::abs(relative.x * across.y - relative.y * across.x);
  return {Ramp(0.1F, 1.5F, closing), Ramp(0.2F, 1.2F, -closing),
          Ramp(0.3F, 1.0F, sliding) * Ramp(1.1F, 0.4F, std::abs(closing))};
}

// Returns how far `place` lies beyond the border of `a` towards `b`. It is negative on the side of `a`.
float Beyond(const Plate& a, const Plate& b, glm::vec2 place) {
  return glm::dot(place - 0.5F * (a.centre + b.centre), glm::normalize(b.centre - a.centre));
}

// Returns the plates with their distances from a place, nearest first. The place lies on the first.
std::vector<std::pair<float, const Plate*>> ByDistance(const std::vector<Plate>& plates, glm::vec2 place) {
  std::vector<std::pair<float, const Plate*>> ranked;
  ranked.reserve(plates.size());
  for (const Plate& plate : plates) ranked.emplace_back(glm::distance(place, plate.centre), &plate);
  std::sort(ranked.begin(), ranked.end());
  return ranked;
}

// Returns 1 at a distance of 0, easing to 0 at `width` on both sides.
float Hump(float distance, float width) { return Ramp(width, 0, std::abs(distance)); }

// What the borders do at one place.
struct Tectonics {
  float thickness = 0;
  // The height that mountains and rift shoulders add.
  float raised = 0;
  // How far the land is sunk, from 0 up to 1 on the floor of a rift or in the gouge of a fault.
  float sunk = 0;
};

// `distance` is from the border, and positive on the plate with the thicker crust.
void AddBorder(const Activity& activity, float distance, float weight, Tectonics& sum) {
  // The thicker plate rides up: a steep front, the main range, and a lower fold behind it.
  const float range =
      Hump(distance - 0.02F, distance < 0.02F ? 0.11F : 0.16F) + 0.3F * Hump(distance - 0.16F, 0.05F);
  const float shoulders = Hump(std::abs(distance) - 0.05F, std::abs(distance) < 0.05F ? 0.02F : 0.12F);
  const float scarp = distance > 0 ? Hump(distance - 0.012F, distance < 0.012F ? 0.012F : 0.08F) : 0;
  sum.raised +=
      weight * (activity.range * range + 0.27F * activity.rift * shoulders + 0.25F * activity.fault * scarp);
  sum.sunk = std::max({sum.sunk, weight * activity.rift * Ramp(0.045F, 0.028F, std::abs(distance)),
                       weight * activity.fault * Hump(distance, 0.01F)});
}

// Returns 1 along the true border of two plates, fading out where a third plate is nearer than they are.
float BorderWeight(const std::vector<Plate>& plates, const Plate& a, const Plate& b, glm::vec2 place) {
  const glm::vec2 foot = place - Beyond(a, b, place) * glm::normalize(b.centre - a.centre);
  float third = 2;
  for (const Plate& other : plates) {
    if (&other != &a && &other != &b) third = std::min(third, glm::distance(foot, other.centre));
  }
  return Ramp(-0.07F, 0.05F, third - glm::distance(foot, a.centre));
}

Tectonics TectonicsAt(const std::vector<Plate>& plates, glm::vec2 place) {
  // No border shapes the land from further away.
  constexpr float kReach = 0.21F;
  const auto ranked = ByDistance(plates, place);
  Tectonics sum;
  float total_nearness = 0;
  for (size_t i = 0; i < ranked.size() && ranked[i].first - ranked[0].first < 2 * kReach + 0.07F; ++i) {
    const Plate& a = *ranked[i].second;
    const float nearness = Ramp(0.08F, 0, ranked[i].first - ranked[0].first);
    sum.thickness += nearness * a.thickness;
    total_nearness += nearness;
    for (size_t j = 0; j < i; ++j) {
      const Plate& b = *ranked[j].second;
      const float distance = b.thickness > a.thickness ? Beyond(a, b, place) : -Beyond(a, b, place);
      const float weight = std::abs(distance) < kReach ? BorderWeight(plates, a, b, place) : 0;
      if (weight > 0) AddBorder(ActivityOf(a, b), distance, weight, sum);
    }
  }
  sum.thickness /= total_nearness;
  return sum;
}

// Scores a layout. It is low unless ranges, rifts and faults all cross the middle, and the centre is calm.
float Variety(const std::vector<Plate>& plates) {
  constexpr int kSamples = 28;
  Activity total{};
  for (int i = 0; i < kSamples * kSamples; ++i) {
    const glm::vec2 place = 0.16F + 0.68F / kSamples * glm::vec2(i % kSamples, i / kSamples);
    const auto ranked = ByDistance(plates, place);
    const Plate& own = *ranked[0].second;
    const Plate& next = *ranked[1].second;
    if (Beyond(own, next, place) < -0.03F) continue;
    const Activity activity = ActivityOf(own, next);
    total = {total.range + activity.range, total.rift + activity.rift, total.fault + activity.fault};
  }
  const Tectonics centre = TectonicsAt(plates, glm::vec2(0.5F));
  return (std::min({total.range / 2.5F, total.rift, total.fault}) + 0.01F * total.range) /
         (1 + 8 * centre.raised + 4 * centre.sunk);
}

std::vector<Plate> ChoosePlates(int count, uint32_t seed) {
  std::vector<Plate> best;
  float most_variety = -1;
  for (int attempt = 0; attempt < 64; ++attempt) {
    std::vector<Plate> plates = ScatterPlates(count, Random(seed, "plates").For(attempt));
    if (const float variety = Variety(plates); variety > most_variety) {
      most_variety = variety;
      best = std::move(plates);
    }
  }
  return best;
}

}  // namespace

Landform PlateContinent(const LandformSettings& settings, const Site& site) {
  const std::vector<Plate> plates = ChoosePlates(settings.plates, site.seed);
  const Places places = Warp({Random(site.seed, "borders"), 1.8F, 5, 0.42F}, kSketchSide, 0.035F);
  const Grid<Tectonics> tectonics = Tabulate(kSketchSide, [&](int x, int y) {
    return TectonicsAt(plates, {places.x.at(x, y), places.y.at(x, y)});
  });
  const Field bias = Tabulate(kSketchSide, [&](int x, int y) {
    const Tectonics& here = tectonics.at(x, y);
    return 0.3F * here.thickness + 0.4F * here.raised - 0.25F * here.sunk;
  });
  const Field hills = NoiseField({Random(site.seed, "hills"), 5, 5, 0.5F}, kSketchSide);
  const Field relief = Tabulate(kSketchSide, [&](int x, int y) {
    const Tectonics& here = tectonics.at(x, y);
    const float plain = (0.05F + 0.06F * here.thickness) * std::max(1 + 0.55F * hills.at(x, y), 0.1F);
    const float raised = here.raised / (1 + 0.3F * here.raised) * (1 + 0.2F * hills.at(x, y));
    return (plain + raised) * (1 - 0.8F * here.sunk);
  });
  return RaiseContinent(SketchCoast(bias, settings.land_share, site.seed), relief, settings, site);
}

}  // namespace kiln::terrain
