// Generates land from a seed. Each function gives one landmass that fills the map, whatever the map's size.
#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Makes ranges, foothills and lowlands from noise.
Field NoiseContinent(const LandformSettings& settings, const Site& site);
// Makes ranges where tectonic plates collide, rifts where they part, and faults where they slide.
Field PlateContinent(const LandformSettings& settings, const Site& site);

}  // namespace kiln::terrain
