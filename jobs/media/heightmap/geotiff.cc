#include "jobs/media/heightmap/geotiff.h"

#include <charconv>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "jobs/media/heightmap/tiff_file.h"

namespace kiln {
namespace {

// TIFF tags.
constexpr uint32_t kPixelScale = 33550;
constexpr uint32_t kGeoKeys = 34735;
constexpr uint32_t kGdalMetadata = 42112;
constexpr uint32_t kGdalNoData = 42113;
// Keys within kGeoKeys, and their values.
constexpr int kModelType = 1024;
constexpr int kProjected = 1;
constexpr int kVerticalUnits = 4099;
constexpr int kFoot = 9002;
constexpr int kSurveyFoot = 9003;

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

double MetresPerUnit(std::string_view metadata, const std::vector<uint16_t>& keys) {
  const std::string name = AsciiLower(BandItem(metadata, "unittype"));
  const int code = GeoKey(keys, kVerticalUnits);
  if (code == kSurveyFoot || name == "us survey foot") return 1200.0 / 3937;
  return code == kFoot || name == "ft" || name == "foot" || name == "feet" ? 0.3048 : 1;
}

}  // namespace

absl::StatusOr<Heightmap> DecodeGeoTiff(std::string_view bytes) {
  TiffFile file(bytes);
  KILN_ASSIGN_OR_RETURN(TiffFile::Samples samples, file.ReadSamples());
  const std::string metadata = file.Text(kGdalMetadata);
  const std::vector<uint16_t> keys = file.Shorts(kGeoKeys);
  const std::vector<double> cell = file.Doubles(kPixelScale);
  Heightmap heightmap{std::move(samples.values)};
  if (cell.size() >= 2 && GeoKey(keys, kModelType) == kProjected) {
    heightmap.cell_width = std::abs(cell[0]);
    heightmap.cell_height = std::abs(cell[1]);
  }

  const double unit = MetresPerUnit(metadata, keys);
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
