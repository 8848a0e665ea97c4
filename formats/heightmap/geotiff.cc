#include "formats/heightmap/geotiff.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "formats/heightmap/gdal_xml.h"
#include "formats/heightmap/tiff_file.h"
#include "formats/module_loader.h"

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
  return geodesy->read_geo_keys(keys);
}

// Maps from columns, rows and values to map coordinates and heights.
struct RasterTransform {
  GridPlacement grid;
  ValueMapping values;
};

// Returns nothing if the file is not placed. Most files leave the scale of Z at 0, which means unused.
std::optional<RasterTransform> TransformOf(const TiffFile& file, const Grid<float>& values) {
  if (const std::vector<double> matrix = file.Doubles(kTransformation); matrix.size() == 16) {
    return RasterTransform{
        PlacementFromCorner({matrix[3], matrix[7]}, {matrix[0], matrix[4]}, {matrix[1], matrix[5]}, values),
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
  const glm::dvec2 corner = glm::dvec2(tie[3], tie[4]) - glm::dvec2(tie[0], tie[1]) * step;
  const double z_scale = scale[2] != 0 ? scale[2] : 1;
  return RasterTransform{PlacementFromCorner(corner, {step.x, 0}, {0, step.y}, values),
                         {z_scale, tie[5] - tie[2] * z_scale}};
}

absl::StatusOr<RasterMetadata> MetadataOf(const TiffFile& file, const Grid<float>& values) {
  KILN_ASSIGN_OR_RETURN(RasterMetadata metadata, ReadGdalMetadataTag(file.Text(kGdalMetadata)));
  KILN_ASSIGN_OR_RETURN(metadata.system, SystemOf(file));
  metadata.system_source = "its GeoTIFF keys";
  // Signed files that name no void use SRTM's.
  metadata.no_data = NumberIn(file.Text(kGdalNoData)).value_or(INT16_MIN);
  if (const std::optional<RasterTransform> transform = TransformOf(file, values)) {
    metadata.placement = transform->grid;
    // GDAL keeps a band's scale and offset in the transform if there is a vertical datum, or else in XML.
    if (!metadata.mapping && metadata.system.has_vertical_datum) metadata.mapping = transform->values;
  } else {
    metadata.has_control_points = !file.Doubles(kTiePoints).empty();
  }
  return metadata;
}

}  // namespace

absl::StatusOr<Raster> DecodeGeoTiff(std::string_view bytes) {
  TiffFile file(bytes);
  KILN_ASSIGN_OR_RETURN(TiffFile::Samples samples, file.ReadSamples());
  Heightmap heightmap{std::move(samples.values)};
  KILN_ASSIGN_OR_RETURN(const RasterMetadata metadata, MetadataOf(file, heightmap.values));
  if (samples.is_unsigned && samples.bits <= 16) {
    const bool is_plain = !metadata.placement && metadata.height_unit == 0 && file.Shorts(kGeoKeys).empty();
    heightmap.unit = is_plain ? Heightmap::Unit::kShare : Heightmap::Unit::kShareOrMetres;
    heightmap.top_level = static_cast<float>((1 << samples.bits) - 1);
    const double scale = 1.0 / heightmap.top_level;
    for (float& value : heightmap.values.cells) value = static_cast<float>(value * scale);
  }
  return Raster{.heightmap = std::move(heightmap), .metadata = metadata, .is_tiff = true};
}

}  // namespace kiln
