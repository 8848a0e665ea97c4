#include "jobs/terrain/sim/continent.h"
#include "jobs/terrain/sim/landform.h"

namespace kiln::terrain {
namespace {

// Highest along a line that winds across the map to one side of its centre.
Field Spine(const Random& random, const Places& places, float offset) {
  const float east = 2 * random.First() - 1;
  const float south = std::copysign(std::sqrt(1 - east * east), random.Second() - 0.5F);
  const Field bend = NoiseField({random, 1.0F, 2, 0.3F}, places);
  const float centre = bend.at(kSketchSide / 2, kSketchSide / 2);
  return Tabulate(kSketchSide, [&](int x, int y) {
    const float across = (places.x.at(x, y) - 0.5F) * east + (places.y.at(x, y) - 0.5F) * south;
    const float distance = across - offset + 0.1F * (bend.at(x, y) - centre);
    return -std::sqrt(distance * distance + 0.0005F);
  });
}

}  // namespace

Field NoiseContinent(const LandformSettings& settings, const Site& site) {
  const uint32_t seed = site.seed;
  const Places places = Warp({Random(seed, "range warp"), 2.2F, 3, 0.4F}, kSketchSide, 0.025F);
  const Field main = Spine(Random(seed, "main range"), places, 0.17F);
  const Field lesser = Spine(Random(seed, "lesser range"), places, 0.22F);
  const Field swell = NoiseField({Random(seed, "swell"), 2.2F, 2}, places);
  const Field bias = Tabulate(kSketchSide, [&](int x, int y) {
    return 0.4F * Ramp(-0.25F, 0, std::max(main.at(x, y), lesser.at(x, y) - 0.05F));
  });
  const Field coast = SketchCoast(bias, settings.land_share, seed);

  const Field crags = NoiseField({Random(seed, "crags"), 6, 5, 0.5F}, kSketchSide);
  const Field hills = NoiseField({Random(seed, "hills"), 4, 5, 0.45F}, kSketchSide);
  const Field relief = Tabulate(kSketchSide, [&](int x, int y) {
    const float first = main.at(x, y) + 0.025F * swell.at(x, y);
    const float second = lesser.at(x, y) - 0.025F * swell.at(x, y);
    const float range = std::max(Ramp(-0.17F, 0, first), 0.6F * Ramp(-0.13F, 0, second));
    const float foothills = Ramp(-0.28F, -0.08F, std::max(first, second - 0.06F));
    const float rolling = std::max(1 + 0.55F * hills.at(x, y), 0.1F);
    return (0.06F + 0.14F * foothills) * rolling + range * (1 - 0.3F * std::abs(crags.at(x, y)));
  });
  return RaiseContinent(coast, relief, settings, site);
}

}  // namespace kiln::terrain
