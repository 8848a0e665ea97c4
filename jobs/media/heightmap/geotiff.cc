#include "jobs/media/heightmap/geotiff.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "jobs/media/heightmap/tiff_file.h"

namespace kiln {
namespace {

// TIFF tags.
constexpr uint32_t kPixelScale = 33550;
constexpr uint32_t kTransformation = 34264;
constexpr uint32_t kGeoKeys = 34735;
constexpr uint32_t kGdalMetadata = 42112;
constexpr uint32_t kGdalNoData = 42113;
// Keys within kGeoKeys, and their values.
constexpr int kModelType = 1024;
constexpr int kProjected = 1;
constexpr int kGroundUnits = 3076;
constexpr int kVerticalSystem = 4096;
constexpr int kVerticalUnits = 4099;
constexpr int kFoot = 9002;
constexpr int kSurveyFoot = 9003;
// EPSG's systems of heights in those units. GeoTIFF 1.1 names the system and leaves its unit out.
constexpr std::array kSystemsInFeet = {5754, 6130, 6131, 6132, 8050, 8228};
constexpr std::array kSystemsInSurveyFeet = {5702, 6360, 8052};

// The directory has a header of four numbers, then four for each key: its id, where its value is, a count and
// the value.
int GeoKey(const std::vector<uint16_t>& directory, int key) {
  for (size_t i = 4; i + 3 < directory.size(); i += 4) {
    if (directory[i] == key && directory[i + 1] == 0) return directory[i + 3];
  }
  return 0;
}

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

// Nothing if the file does not say.
std::optional<double> MetresPerUnit(std::string_view metadata, const std::vector<uint16_t>& keys) {
  const std::string name = AsciiLower(BandItem(metadata, "unittype"));
  const int code = GeoKey(keys, kVerticalUnits);
  const int system = GeoKey(keys, kVerticalSystem);
  const auto is_among = [&](const auto& systems) {
    return std::count(systems.begin(), systems.end(), system) > 0;
  };
  if (code == kSurveyFoot || is_among(kSystemsInSurveyFeet) || name == "us survey foot") return 1200.0 / 3937;
  if (code == kFoot || is_among(kSystemsInFeet) || name == "ft" || name == "foot" || name == "feet") {
    return 0.3048;
  }
  return name.empty() && code == 0 && system == 0 ? std::nullopt : std::optional(1.0);
}

// How far east a column goes and how far south a row does, or nothing if the file is not placed.
std::vector<double> CellOf(const TiffFile& file) {
  if (const std::vector<double> matrix = file.Doubles(kTransformation); matrix.size() == 16) {
    return {std::hypot(matrix[0], matrix[4]), std::copysign(std::hypot(matrix[1], matrix[5]), -matrix[5])};
  }
  const std::vector<double> scale = file.Doubles(kPixelScale);
  return scale.size() >= 2 ? scale : std::vector<double>();
}

void FlipRows(Grid<float>& values) {
  for (int y = 0; y < values.height / 2; ++y) {
    std::swap_ranges(&values.at(0, y), &values.at(0, y) + values.width, &values.at(0, values.height - 1 - y));
  }
}

}  // namespace

absl::StatusOr<Heightmap> DecodeGeoTiff(std::string_view bytes) {
  TiffFile file(bytes);
  KILN_ASSIGN_OR_RETURN(TiffFile::Samples samples, file.ReadSamples());
  const std::string metadata = file.Text(kGdalMetadata);
  const std::vector<uint16_t> keys = file.Shorts(kGeoKeys);
  const std::vector<double> cell = CellOf(file);
  Heightmap heightmap{std::move(samples.values)};
  if (!cell.empty() && cell[1] < 0) FlipRows(heightmap.values);
  const bool ground_in_feet =
      GeoKey(keys, kGroundUnits) == kFoot || GeoKey(keys, kGroundUnits) == kSurveyFoot;
  const std::optional<double> stated_unit = MetresPerUnit(metadata, keys);
  heightmap.may_be_feet = ground_in_feet && !stated_unit;
  const bool has_cell = !cell.empty() && std::isfinite(static_cast<float>(std::hypot(cell[0], cell[1])));
  if (has_cell && GeoKey(keys, kModelType) == kProjected) {
    const double metres = ground_in_feet ? 0.3048 : stated_unit.value_or(1);
    heightmap.cell_width = std::abs(cell[0]) * metres;
    heightmap.cell_height = std::abs(cell[1]) * metres;
  }

  const double unit = stated_unit.value_or(1);
  double scale = unit * NumberIn(BandItem(metadata, "scale")).value_or(1);
  const double offset = unit * NumberIn(BandItem(metadata, "offset")).value_or(0);
  if (samples.is_unsigned && samples.bits <= 16 && scale == 1 && offset == 0) {
    heightmap.unit = keys.empty() && cell.empty() ? Heightmap::Unit::kShare : Heightmap::Unit::kShareOrMetres;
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
