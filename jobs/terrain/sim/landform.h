// The generated sources. Each is one landmass that fills the map, whatever the map's size.
#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Ranges, foothills and lowlands from noise.
Field NoiseContinent(const LandformSettings& settings, const Site& site);
// Ranges where plates collide, rifts where they part, and faults where they slide.
Field PlateContinent(const LandformSettings& settings, const Site& site);

}  // namespace kiln::terrain
