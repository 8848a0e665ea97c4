#include "jobs/terrain/sim/continent.h"
#include "jobs/terrain/sim/landform.h"
#include "jobs/terrain/sim/noise.h"

namespace kiln::terrain {
namespace {

// Returns each place's distance from a line that winds across the map, `offset` to one side of its centre.
// Lengths are fractions of the map's width.
Field DistanceFromSpine(const Random& random, const Places& places, float offset) {
  const float east = 2 * random.First() - 1;
  const float south = std::copysign(std::sqrt(1 - east * east), random.Second() - 0.5F);
  const Field bend = NoiseField({random, 1, 2, 0.3F}, places);
  const float centre = bend.at(kSketchSide / 2, kSketchSide / 2);
  return Tabulate(kSketchSide, [&](int x, int y) {
    const float across = (places.x.at(x, y) - 0.5F) * east + (places.y.at(x, y) - 0.5F) * south;
    const float distance = across - offset + 0.1F * (bend.at(x, y) - centre);
    // The distance is rounded off at the line, so that a range has no crease.
    return std::sqrt(distance * distance + 0.0005F);
  });
}

}  // namespace

Landform NoiseContinent(const LandformSettings& settings, const Site& site) {
  const uint32_t seed = site.seed;
  const Places places = Warp({Random(seed, "range warp"), 2.2F, 3, 0.4F}, kSketchSide, 0.025F);
  const Field from_main = DistanceFromSpine(Random(seed, "main range"), places, 0.19F);
  const Field from_lesser = DistanceFromSpine(Random(seed, "lesser range"), places, 0.24F);
  const Field near_ranges = Tabulate(kSketchSide, [&](int x, int y) {
    return 0.4F * Ramp(0.25F, 0, std::min(from_main.at(x, y), from_lesser.at(x, y) + 0.05F));
  });

  const Field swell = NoiseField({Random(seed, "swell"), 2.2F, 2}, places);
  const Field crags = NoiseField({Random(seed, "crags"), 6, 5}, kSketchSide);
  const Field hills = NoiseField({Random(seed, "hills"), 4, 5, 0.45F}, kSketchSide);
  const Field relief = Tabulate(kSketchSide, [&](int x, int y) {
    const float main = from_main.at(x, y) - 0.025F * swell.at(x, y);
    const float lesser = from_lesser.at(x, y) + 0.025F * swell.at(x, y);
    const float range = std::max(Ramp(0.17F, 0, main), 0.55F * Ramp(0.115F, 0, lesser));
    const float foothills = Ramp(0.25F, 0.08F, std::min(main, lesser + 0.07F));
    const float rolling = std::max(1 + 0.55F * hills.at(x, y), 0.1F);
    return (0.06F + 0.12F * foothills) * rolling + range * (1 - 0.3F * std::abs(crags.at(x, y)));
  });
  return RaiseContinent(SketchCoast(near_ranges, settings.land_share, seed), relief, settings, site);
}

}  // namespace kiln::terrain
