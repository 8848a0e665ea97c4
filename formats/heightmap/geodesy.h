// What the elevation readers ask of PROJ and libgeotiff. Those are behind kiln-pictures.so, which loads them
// for OpenImageIO anyway, so that other jobs do not wait for them.
#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kiln {

// What a file's map coordinates and heights mean. A unit is 0 if the file does not give it.
struct CoordinateSystem {
  // The horizontal system in a form that PROJ reads, or "" for a flat map.
  std::string definition;
  // Whether coordinates are longitude and latitude.
  bool is_geographic = false;
  // The size of a map unit: in radians if coordinates are geographic, and otherwise in metres.
  double map_unit = 0;
  // The size of a unit of height, in metres.
  double height_unit = 0;
  bool has_vertical_datum = false;
  // Whether its vertical axis points down.
  bool is_depth = false;
  // Whether the horizontal system is damaged, or is one that PROJ does not know.
  bool is_unknown = false;
};

// Where a grid lies, in map coordinates.
struct GridPlacement {
  glm::dvec2 centre;
  glm::dvec2 to_next_column;
  glm::dvec2 to_next_row;
};

// One cell of a grid, in metres.
struct CellShape {
  double width = 0;
  double height = 0;
  // The cosine of the angle between its sides.
  double cosine = 0;
};

// The three tags that hold a GeoTIFF's keys.
struct GeoKeys {
  std::vector<uint16_t> directory;
  std::vector<double> numbers;
  std::string text;
};

// No argument is trusted, except for a definition, which must come from these functions or from Kiln.
struct Geodesy {
  // Change its number whenever anything in this file changes.
  static constexpr const char* kSymbol = "kKilnGeodesy2";

  CoordinateSystem (*read_geo_keys)(const GeoKeys& keys);
  CoordinateSystem (*read_wkt)(const std::string& wkt);
  // Measures the grid's central cell on the ellipsoid. Returns nothing if the system cannot put it there.
  std::optional<CellShape> (*measure_cell)(const CoordinateSystem& system, const GridPlacement& grid);
};

extern "C" const Geodesy kKilnGeodesy2;

}  // namespace kiln
