// Works out how large a grid's cells are on the ground. An error's message completes "the heightmap ...".
#pragma once

#include <string_view>

#include "formats/heightmap/geodesy.h"
#include "formats/heightmap/heightmap.h"

namespace kiln {

// Returns the system of longitude and latitude on the Earth.
CoordinateSystem InDegrees();

// Returns the length in metres of a unit such as "ft" or "Metre", or 0 if the name is unknown.
double LengthOfUnit(std::string_view name);

// Returns whether the map is in feet, which leaves heights of no stated unit in doubt.
bool IsInFeet(const CoordinateSystem& system);

// Sets the size of the heightmap's cells to that of the one at its centre. If the system has no unit, the
// placement's numbers must tell degrees from metres.
absl::Status MeasureCells(CoordinateSystem system, const GridPlacement& grid, Heightmap& heightmap);

}  // namespace kiln
