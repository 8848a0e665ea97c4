#include "formats/heightmap/ground_size.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "formats/module_loader.h"

namespace kiln {
namespace {

constexpr double kFootM = 0.3048;
constexpr double kSurveyFootM = 1200.0 / 3937;

// UTM and national grids are truer than this, and their users expect a cell of 30 m to stay one.
constexpr double kNegligibleScaleError = 0.005;
constexpr double kMostSkewDeg = 5;

// No survey in metres has cells this fine.
constexpr double kFinestCellM = 0.005;
// A grid that starts at 0, 0 with cells this large is a local one, not one of the Gulf of Guinea.
constexpr double kFinestLocalCellM = 0.1;

// True of 0.008333, which is 30 seconds, but not of 0.05, which is as round a number of metres.
bool IsRoundOnlyAsAnAngle(double cell) {
  const auto is_whole = [](double number) { return std::abs(number - std::round(number)) < 0.01; };
  return cell < kFinestLocalCellM && is_whole(cell * 3600) && !is_whole(cell * 10'000);
}

// Tells degrees from metres by the numbers alone, and fails if they suit both.
absl::StatusOr<CoordinateSystem> InferSystem(const GridPlacement& grid, const Grid<float>& values) {
  const double cell = glm::length(grid.to_next_row);
  const glm::dvec2 half_size = (glm::abs(grid.to_next_column) * static_cast<double>(values.width) +
                                glm::abs(grid.to_next_row) * static_cast<double>(values.height)) /
                               2.0;
  const glm::dvec2 reach = glm::abs(grid.centre) + half_size - cell;
  const bool starts_at_origin = glm::length(glm::abs(grid.centre) - half_size) < cell;
  const bool fits_globe = reach.x <= 360 && reach.y <= 90;
  if (!fits_globe || (starts_at_origin && cell >= kFinestLocalCellM)) return CoordinateSystem{.map_unit = 1};
  if (cell < kFinestCellM || IsRoundOnlyAsAnAngle(cell)) return InDegrees();
  return absl::InvalidArgumentError(fmt::format(
      "names no coordinate system, and its cells of {:.6g} could be in degrees or in metres; put a .prj "
      "of the same name beside it, which may hold just \"Projection GEOGRAPHIC\" or \"Units METERS\"",
      cell));
}

CellShape CellOnMap(const GridPlacement& grid, double unit) {
  return {unit * glm::length(grid.to_next_column), unit * glm::length(grid.to_next_row),
          glm::dot(glm::normalize(grid.to_next_column), glm::normalize(grid.to_next_row))};
}

absl::StatusOr<CellShape> CellOnGround(const CoordinateSystem& system, const GridPlacement& grid) {
  const CellShape on_map = CellOnMap(grid, system.map_unit);
  if (system.definition.empty()) return on_map;
  KILN_ASSIGN_OR_RETURN(const Geodesy* geodesy, LoadFromModule<Geodesy>());
  const std::optional<CellShape> cell = geodesy->measure_cell(system, grid);
  if (system.is_geographic) {
    if (cell) return *cell;
    return absl::InvalidArgumentError(
        fmt::format("is in degrees, but its centre ({:.6g}, {:.6g}) is not on the globe; give it the right "
                    "coordinate system",
                    grid.centre.x, grid.centre.y));
  }
  const auto is_near = [](double a, double b) { return std::abs(a / b - 1) < kNegligibleScaleError; };
  if (!cell) return on_map;
  const bool is_true = is_near(cell->width, on_map.width) && is_near(cell->height, on_map.height);
  return is_true ? CellShape{on_map.width, on_map.height, cell->cosine} : *cell;
}

// The C library's sines differ between processors in their last bit, and a world must not.
double ToSevenDigits(double length) { return std::stod(fmt::format("{:.7g}", length)); }

}  // namespace

CoordinateSystem InDegrees() {
  return {.definition = "EPSG:4326", .is_geographic = true, .map_unit = glm::radians(1.0)};
}

double LengthOfUnit(std::string_view name) {
  static const std::map<double, std::vector<std::string_view>> kNamesByLength = {
      {1, {"m", "metre", "meter"}},
      {0.1, {"dm", "decimetre", "decimeter"}},
      {0.01, {"cm", "centimetre", "centimeter"}},
      {0.001, {"mm", "millimetre", "millimeter"}},
      {1000, {"km", "kilometre", "kilometer"}},
      {kFootM, {"ft", "foot", "feet"}},
      {kSurveyFootM, {"us survey foot", "us survey feet", "us-ft", "ftus", "foot_us"}}};
  std::string key = AsciiLower(name);
  if (key.ends_with("res") || key.ends_with("ers")) key.pop_back();
  for (const auto& [length, names] : kNamesByLength) {
    if (std::ranges::count(names, key) > 0) return length;
  }
  return 0;
}

bool IsInFeet(const CoordinateSystem& system) {
  return !system.is_geographic && std::abs(system.map_unit - kFootM) < 0.001;
}

absl::Status MeasureCells(CoordinateSystem system, const GridPlacement& grid, Heightmap& heightmap) {
  if (system.map_unit == 0) {
    KILN_ASSIGN_OR_RETURN(system, InferSystem(grid, heightmap.values));
  }
  KILN_ASSIGN_OR_RETURN(const CellShape cell, CellOnGround(system, grid));
  const auto is_sane = [](double metres) { return metres >= 1e-6 && metres <= 1e7; };
  if (!is_sane(cell.width) || !is_sane(cell.height)) {
    return absl::InvalidArgumentError(
        fmt::format("has cells of {:.4g} by {:.4g} m, which no ground has; correct its cell size", cell.width,
                    cell.height));
  }
  if (std::abs(cell.cosine) > std::sin(glm::radians(kMostSkewDeg))) {
    return absl::InvalidArgumentError(
        fmt::format("has rows and columns that meet at {:.0f} degrees on the ground, which would shear the "
                    "land; reproject it to its UTM zone, as with gdalwarp -t_srs",
                    glm::degrees(std::acos(std::min(std::abs(cell.cosine), 1.0)))));
  }
  heightmap.cell_width = ToSevenDigits(cell.width);
  heightmap.cell_height = ToSevenDigits(cell.height);
  return absl::OkStatus();
}

}  // namespace kiln
