// What the generated sources share. They sketch on a small grid of one size, so that a seed gives the same
// continent at every resolution.
#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

inline constexpr int kSketchSide = 513;

// Positive on land, where it grows inland to about 1, and negative at sea. `land_share` of it is land, the
// map's centre included. `bias` favours land where it is positive.
Field SketchCoast(const Field& bias, double land_share, uint32_t seed);

// The heights of a continent whose land rises in proportion to `relief`, which is positive.
Field RaiseContinent(const Field& coast, const Field& relief, const LandformSettings& settings,
                     const Site& site);

}  // namespace kiln::terrain
