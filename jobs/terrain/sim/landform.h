// The heights that a world starts from.
#pragma once

#include <functional>

#include "formats/world/settings.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Returns the heights of any window, in metres, with as much detail as its grid can hold.
using Landform = std::function<Field(const Window&)>;

// Each of these gives one landmass that fills the map, whatever the map's size.

// Makes ranges, foothills and lowlands from noise.
Landform NoiseContinent(const LandformSettings& settings, const Site& site);
// Makes ranges where tectonic plates collide, rifts where they part, and faults where they slide.
Landform PlateContinent(const LandformSettings& settings, const Site& site);

}  // namespace kiln::terrain
