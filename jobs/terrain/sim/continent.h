// What the generated landforms share. They are first sketched on a small grid of a fixed size, so that a seed
// gives the same continent at every resolution.
#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/landform.h"

namespace kiln::terrain {

inline constexpr int kSketchSide = 513;

// Returns a field that is negative at sea and positive on land, where it grows inland to about 1.
// `land_share` of it is land, including the map's centre. `bias` favours land where it is positive.
Field SketchCoast(const Field& bias, double land_share, uint32_t seed);

// Returns a continent whose land rises in proportion to `relief`, which must be positive.
Landform RaiseContinent(const Field& coast, const Field& relief, const LandformSettings& settings,
                        const Site& site);

}  // namespace kiln::terrain
