// How large a grid's cells are on the ground. An error's message completes "the heightmap ...".
#pragma once

#include <string_view>

#include "formats/heightmap/geodesy.h"
#include "formats/heightmap/heightmap.h"

namespace kiln {

inline constexpr double kFootM = 0.3048;
inline constexpr double kSurveyFootM = 1200.0 / 3937;

// Longitude and latitude on the Earth.
CoordinateSystem InDegrees();

// In metres, for a name such as "ft" or "Metre". 0 for any other.
double LengthOfUnit(std::string_view name);

// Whether the map is in feet, which leaves heights of no stated unit in doubt.
bool IsInFeet(const CoordinateSystem& system);

// Sets the size of the heightmap's cells to that of the one at its centre. If the system has no unit, the
// placement's numbers must tell degrees from metres.
absl::Status MeasureCells(CoordinateSystem system, const GridPlacement& grid, Heightmap& heightmap);

}  // namespace kiln
