#include "jobs/media/heightmap/geotiff.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "jobs/media/heightmap/ground_size.h"
#include "jobs/media/heightmap/tiff_file.h"
#include "jobs/media/module_loader.h"

namespace kiln {
namespace {

// TIFF tags.
constexpr uint32_t kPixelScale = 33550;
constexpr uint32_t kTiePoints = 33922;
constexpr uint32_t kTransformation = 34264;
constexpr uint32_t kGeoKeys = 34735;
constexpr uint32_t kGeoNumbers = 34736;
constexpr uint32_t kGeoText = 34737;
constexpr uint32_t kGdalMetadata = 42112;
constexpr uint32_t kGdalNoData = 42113;

// What GDAL's XML says of the first band, as in <Item name="SCALE" sample="0" role="scale">0.1</Item>.
std::string_view BandItem(std::string_view metadata, const std::string& role) {
  const std::string mark = R"(sample="0" role=")" + role + "\">";
  const size_t start = metadata.find(mark);
  if (start == std::string_view::npos) return "";
  metadata.remove_prefix(start + mark.size());
  return metadata.substr(0, metadata.find('<'));
}

std::optional<double> NumberIn(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  double number = 0;
  return std::from_chars(text.begin(), text.end(), number).ec == std::errc() ? std::optional(number)
                                                                             : std::nullopt;
}

absl::StatusOr<CoordinateSystem> SystemOf(const TiffFile& file) {
  const GeoKeys keys{file.Shorts(kGeoKeys), file.Doubles(kGeoNumbers), file.Text(kGeoText)};
  if (keys.directory.empty()) return CoordinateSystem();
  KILN_ASSIGN_OR_RETURN(const Geodesy* geodesy, LoadFromModule<Geodesy>());
  if (std::optional<CoordinateSystem> system = geodesy->read_geo_keys(keys)) return *std::move(system);
  return absl::InvalidArgumentError(
      "has a coordinate system that is damaged, or that PROJ does not know; give it another, as with "
      "gdal_edit.py -a_srs");
}

// A height is a stored value times `scale`, plus `offset`.
struct ValueMapping {
  double scale = 1;
  double offset = 0;
};

// From columns, rows and values to map coordinates and heights.
struct RasterTransform {
  GridPlacement grid;
  ValueMapping values;
};

// Nothing if the file is not placed. Most files leave the scale of Z at 0, which means that it is unused.
std::optional<RasterTransform> TransformOf(const TiffFile& file, const Grid<float>& values) {
  const glm::dvec2 middle = glm::dvec2(values.width, values.height) / 2.0;
  if (const std::vector<double> matrix = file.Doubles(kTransformation); matrix.size() == 16) {
    const glm::dvec2 across(matrix[0], matrix[4]);
    const glm::dvec2 down(matrix[1], matrix[5]);
    return RasterTransform{
        {glm::dvec2(matrix[3], matrix[7]) + middle.x * across + middle.y * down, across, down},
        {matrix[10] != 0 ? matrix[10] : 1, matrix[11]}};
  }
  std::vector<double> scale = file.Doubles(kPixelScale);
  scale.resize(3);
  if (scale[0] == 0 || scale[1] == 0) return std::nullopt;
  // A column, a row and a value, and then their X, Y and Z.
  std::vector<double> tie = file.Doubles(kTiePoints);
  tie.resize(6);
  // As in GDAL, a negative scale of Y is taken for a writer's slip, and north stays up.
  const glm::dvec2 step(scale[0], -std::abs(scale[1]));
  const glm::dvec2 centre = glm::dvec2(tie[3], tie[4]) + (middle - glm::dvec2(tie[0], tie[1])) * step;
  const double z_scale = scale[2] != 0 ? scale[2] : 1;
  return RasterTransform{{centre, {step.x, 0}, {0, step.y}}, {z_scale, tie[5] - tie[2] * z_scale}};
}

// Makes rows run from the north, and undoes a mirror image. A grid that is turned stays so.
void PutNorthUp(const GridPlacement& grid, Grid<float>& values) {
  const bool flips_rows = grid.to_next_row.y > 0;
  const bool is_mirrored =
      grid.to_next_column.x * grid.to_next_row.y > grid.to_next_column.y * grid.to_next_row.x;
  for (int y = 0; flips_rows && y < values.height / 2; ++y) {
    std::swap_ranges(&values.at(0, y), &values.at(0, y) + values.width, &values.at(0, values.height - 1 - y));
  }
  for (int y = 0; flips_rows != is_mirrored && y < values.height; ++y) {
    std::reverse(&values.at(0, y), &values.at(0, y) + values.width);
  }
}

// GDAL keeps a band's scale and offset in the transform if there is a vertical datum, and else in its XML.
ValueMapping MappingOf(std::string_view metadata, const CoordinateSystem& system,
                       const std::optional<RasterTransform>& transform) {
  const std::optional<double> scale = NumberIn(BandItem(metadata, "scale"));
  const std::optional<double> offset = NumberIn(BandItem(metadata, "offset"));
  if (!scale && !offset && transform && system.has_vertical_datum) return transform->values;
  return {scale.value_or(1), offset.value_or(0)};
}

}  // namespace

absl::StatusOr<Heightmap> DecodeGeoTiff(std::string_view bytes) {
  TiffFile file(bytes);
  KILN_ASSIGN_OR_RETURN(TiffFile::Samples samples, file.ReadSamples());
  Heightmap heightmap{std::move(samples.values)};
  KILN_ASSIGN_OR_RETURN(const CoordinateSystem system, SystemOf(file));
  const std::optional<RasterTransform> transform = TransformOf(file, heightmap.values);
  if (transform) {
    KILN_RETURN_IF_ERROR(MeasureCells(system, transform->grid, heightmap));
    PutNorthUp(transform->grid, heightmap.values);
  }

  const std::string metadata = file.Text(kGdalMetadata);
  const double band_unit = LengthOfUnit(BandItem(metadata, "unittype"));
  const double stated_unit = band_unit > 0 ? band_unit : system.height_unit;
  heightmap.may_be_feet = IsInFeet(system) && stated_unit == 0;
  const double unit = stated_unit > 0 ? stated_unit : 1;
  const ValueMapping mapping = MappingOf(metadata, system, transform);
  double scale = unit * mapping.scale;
  const double offset = unit * mapping.offset;
  if (samples.is_unsigned && samples.bits <= 16 && scale == 1 && offset == 0) {
    const bool is_plain = !transform && file.Shorts(kGeoKeys).empty();
    heightmap.unit = is_plain ? Heightmap::Unit::kShare : Heightmap::Unit::kShareOrMetres;
    heightmap.top_level = static_cast<float>((1 << samples.bits) - 1);
    scale = 1.0 / heightmap.top_level;
  }
  // Signed files that name no void use SRTM's.
  const auto no_data = static_cast<float>(NumberIn(file.Text(kGdalNoData)).value_or(INT16_MIN));
  for (float& value : heightmap.values.cells) {
    value = value == no_data ? NAN : static_cast<float>(value * scale + offset);
  }
  return heightmap;
}

}  // namespace kiln
