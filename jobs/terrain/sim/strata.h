#pragma once

#include <algorithm>
#include <cmath>

#include "formats/world/settings.h"
#include "jobs/terrain/sim/random.h"

namespace kiln::terrain {

// Bands of hard and soft rock, tilted a few degrees in a direction that the seed picks. A point's phase, in
// periods, is the sum of its coordinates in metres times these rates.
struct Strata {
  Strata(const StrataSettings& settings, uint32_t seed)
      : per_height(static_cast<float>(1 / settings.period_m)),
        contrast(static_cast<float>(settings.contrast)) {
    constexpr float kTilt = 0.06F;
    const Random random(seed, "strata");
    const float east = 2 * random.First() - 1;
    per_east = per_height * kTilt * east;
    per_south = per_height * kTilt * std::copysign(std::sqrt(1 - east * east), random.Second() - 0.5F);
  }

  // Returns the factor for erosion at a point, from 1 - contrast in hard rock to 1 + contrast in soft.
  float Softness(float east_m, float south_m, float height_m) const {
    // The wave is even, and truncation vectorises where std::floor does not.
    const float phase =
        std::min(std::abs(east_m * per_east + south_m * per_south + height_m * per_height), 1e9F);
    return 1 + contrast * (4 * std::abs(phase - static_cast<float>(static_cast<int>(phase)) - 0.5F) - 1);
  }

  float per_height;
  float contrast;
  float per_east;
  float per_south;
};

}  // namespace kiln::terrain
