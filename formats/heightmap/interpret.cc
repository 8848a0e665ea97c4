#include "formats/heightmap/interpret.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/parse_number.h"
#include "base/text.h"
#include "formats/document/text_encoding.h"
#include "formats/heightmap/gdal_xml.h"
#include "formats/heightmap/ground_size.h"
#include "formats/heightmap/prj.h"
#include "formats/limits.h"
#include "formats/picture/orientation.h"

namespace kiln {
namespace {

constexpr double kNegligibleTurnDeg = 0.05;

absl::Status CheckSidecarSize(std::string_view bytes, std::string_view kind) {
  if (bytes.size() <= limits::kSidecarBytes) return absl::OkStatus();
  return absl::OutOfRangeError(fmt::format("has {} of over {}; export it again, or remove that file", kind,
                                           ByteSize(limits::kSidecarBytes)));
}

absl::Status ApplyAuxXmlAndPrj(const Sidecars& sidecars, Raster& raster) {
  KILN_RETURN_IF_ERROR(CheckSidecarSize(sidecars.aux_xml, "an .aux.xml"));
  KILN_RETURN_IF_ERROR(CheckSidecarSize(sidecars.prj, "a .prj"));
  KILN_RETURN_IF_ERROR(CheckSidecarSize(sidecars.world_file, "a world file"));
  if (!sidecars.aux_xml.empty()) KILN_RETURN_IF_ERROR(ApplyAuxXml(sidecars.aux_xml, raster));
  RasterMetadata& metadata = raster.metadata;
  if (sidecars.prj.empty() || metadata.system.map_unit > 0) return absl::OkStatus();
  const CoordinateSystem own = metadata.system;
  KILN_ASSIGN_OR_RETURN(metadata.system, ReadPrj(sidecars.prj));
  // A GeoTIFF may have a vertical system and no horizontal one.
  if (own.height_unit > 0) metadata.system.height_unit = own.height_unit;
  metadata.system.is_depth |= own.is_depth;
  metadata.system_source = "its .prj";
  return absl::OkStatus();
}

// A world file has six numbers: the steps to the next column and the next row, then the first cell's centre.
absl::StatusOr<GridPlacement> ReadWorldFile(std::string_view bytes, const Grid<float>& values) {
  std::string text = ToUtf8(bytes);
  std::ranges::replace(text, ',', '.');
  std::istringstream words(text);
  const auto take = [&] {
    std::string word;
    return words >> word ? NumberOfWord(word).value_or(NAN) : NAN;
  };
  const glm::dvec2 across{take(), take()};
  const glm::dvec2 down{take(), take()};
  const glm::dvec2 first{take(), take()};
  const GridPlacement grid = PlacementFromCorner(first - (across + down) / 2.0, across, down, values);
  if (std::isfinite(grid.centre.x + grid.centre.y)) return grid;
  return absl::InvalidArgumentError("has a world file that does not hold six numbers; export it again");
}

// Marks the voids, and applies the scale, the offset, and the unit and direction of heights.
void ConvertToHeights(const RasterMetadata& metadata, Heightmap& heightmap) {
  const double stated_unit = metadata.height_unit > 0 ? metadata.height_unit : metadata.system.height_unit;
  const double unit = (stated_unit > 0 ? stated_unit : 1) * (metadata.system.is_depth ? -1 : 1);
  const ValueMapping mapping = metadata.mapping.value_or(ValueMapping());
  // A plain picture's levels were probably rescaled, so a unit alone does not make them heights.
  const bool converts = mapping != ValueMapping() || (unit != 1 && heightmap.unit != Heightmap::Unit::kShare);
  const bool has_levels = heightmap.unit != Heightmap::Unit::kMetres;
  if (converts) heightmap.unit = Heightmap::Unit::kMetres;
  heightmap.may_be_feet =
      IsInFeet(metadata.system) && stated_unit == 0 && heightmap.unit != Heightmap::Unit::kShare;
  if (!converts && !metadata.no_data) return;
  const auto no_data = static_cast<float>(metadata.no_data.value_or(NAN));
  for (float& value : heightmap.values.cells) {
    const float stored = has_levels ? std::round(value * heightmap.top_level) : value;
    if (converts) value = static_cast<float>(stored * (unit * mapping.scale) + unit * mapping.offset);
    if (stored == no_data) value = NAN;
  }
}

// Turns and mirrors the grid so that rows run from the north and columns from the west, as near as possible.
void PutNorthUp(GridPlacement& grid, Grid<float>& values) {
  const glm::dvec2 across = glm::abs(glm::normalize(grid.to_next_column));
  const glm::dvec2 down = glm::abs(glm::normalize(grid.to_next_row));
  const bool transposes = across.y + down.x > across.x + down.y;
  const Orientation orientation{.transposes = transposes,
                                .flips_x = transposes ? grid.to_next_column.y > 0 : grid.to_next_column.x < 0,
                                .flips_y = transposes ? grid.to_next_row.x < 0 : grid.to_next_row.y > 0};
  values = Upright(std::move(values), orientation);
  if (orientation.flips_x) grid.to_next_column *= -1;
  if (orientation.flips_y) grid.to_next_row *= -1;
  if (transposes) std::swap(grid.to_next_column, grid.to_next_row);
}

// Puts the raster north up and measures its cells, if it or its world file places it.
absl::Status LayOnGround(std::string_view world_file, Raster& raster) {
  Heightmap& heightmap = raster.heightmap;
  RasterMetadata& metadata = raster.metadata;
  if (!metadata.placement && !world_file.empty()) {
    KILN_ASSIGN_OR_RETURN(metadata.placement, ReadWorldFile(world_file, heightmap.values));
  }
  if (!metadata.placement) return absl::OkStatus();
  heightmap.lacks_latitude = false;
  PutNorthUp(*metadata.placement, heightmap.values);
  if (!metadata.system.is_unknown) return MeasureCells(metadata.system, *metadata.placement, heightmap);
  return absl::InvalidArgumentError(fmt::format(
      "has a coordinate system in {} that is damaged, or that PROJ does not know; give it another, "
      "as with gdal_edit.py -a_srs, or gdalsrsinfo -o wkt1 for a .prj",
      metadata.system_source));
}

void WarnOfPlacement(const RasterMetadata& metadata, const std::string& file, Problems& problems) {
  if (metadata.placement) {
    const glm::dvec2 up = -metadata.placement->to_next_row;
    const double bearing = glm::degrees(std::atan2(up.x, up.y));
    if (std::abs(bearing) < kNegligibleTurnDeg) return;
    problems.Warning(
        "distorted-source", {file},
        fmt::format("its grid is turned, so the top of the world faces {:.1f} degrees {} of north; "
                    "to put north up, resample it, as with gdalwarp",
                    std::abs(bearing), bearing > 0 ? "east" : "west"));
  } else if (metadata.has_control_points) {
    problems.Warning(
        "distorted-source", {file},
        "only control points place it, so its size on the ground and its north are unknown, and its "
        "cells were taken as square; put it on a grid, as with gdalwarp");
  }
}

}  // namespace

absl::StatusOr<Heightmap> InterpretRaster(Raster raster, const Sidecars& sidecars, GroundSize ground_size,
                                          const std::string& file, Problems& problems) {
  KILN_RETURN_IF_ERROR(ApplyAuxXmlAndPrj(sidecars, raster));
  if (raster.is_tiff && raster.metadata.system.map_unit > 0 &&
      raster.heightmap.unit == Heightmap::Unit::kShare) {
    raster.heightmap.unit = Heightmap::Unit::kShareOrMetres;
  }
  ConvertToHeights(raster.metadata, raster.heightmap);
  if (absl::Status laid = LayOnGround(sidecars.world_file, raster); !laid.ok()) {
    if (!absl::IsInvalidArgument(laid)) return laid;
    if (ground_size == GroundSize::kRequired) {
      return absl::InvalidArgumentError(MessageOf(laid) +
                                        "; or give quad_cm in the manifest, to take its cells as square");
    }
    problems.Warning("distorted-source", {file},
                     "its cells were taken as square, since it " + MessageOf(laid));
  }
  WarnOfPlacement(raster.metadata, file, problems);
  return std::move(raster.heightmap);
}

}  // namespace kiln
