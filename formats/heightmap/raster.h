// An elevation file between its format's reader and a finished heightmap.
#pragma once

#include <optional>
#include <string_view>

#include "formats/heightmap/geodesy.h"
#include "formats/heightmap/heightmap.h"

namespace kiln {

// A height is a stored value times `scale`, plus `offset`.
struct ValueMapping {
  bool operator==(const ValueMapping&) const = default;

  double scale = 1;
  double offset = 0;
};

// What a file, or one beside it, says of its values and its place on the ground.
struct RasterMetadata {
  std::optional<ValueMapping> mapping;
  std::optional<double> no_data;
  // The size of a unit of height in metres, or 0 if it is not given. It overrules the system's.
  double height_unit = 0;
  CoordinateSystem system;
  // Where the system was found, such as "its .prj".
  std::string_view system_source;
  std::optional<GridPlacement> placement;
  bool has_control_points = false;
};

struct Raster {
  // The values are in the stored order and units, except that unsigned levels are shares of `top_level`.
  Heightmap heightmap;
  RasterMetadata metadata;
  // A coordinate system makes a TIFF's levels metres. A PNG's were probably rescaled all the same.
  bool is_tiff = false;
};

// `corner` is the outer corner of the first cell.
inline GridPlacement PlacementFromCorner(glm::dvec2 corner, glm::dvec2 to_next_column, glm::dvec2 to_next_row,
                                         const Grid<float>& values) {
  return {corner + values.width / 2.0 * to_next_column + values.height / 2.0 * to_next_row, to_next_column,
          to_next_row};
}

}  // namespace kiln
