#include "formats/heightmap/srtm.h"

#include <regex>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/heightmap/ground_size.h"
#include "formats/heightmap/raw.h"

namespace kiln {
namespace {

// Tiles have a row every one or three seconds of arc, and share their edges.
constexpr int kFineRows = 3601;
constexpr int kCoarseRows = 1201;
// Beyond 50 degrees, fine tiles may have every second column.
constexpr int kPolarColumns = 1801;

// The name gives the south-west corner.
std::optional<double> CentralLatitudeOf(std::string_view file) {
  const std::string name = AsciiLower(FileNameOf(file));
  std::smatch match;
  if (!std::regex_search(name, match, std::regex(R"(([ns])(\d\d)_?[ew]\d\d\d)"))) return std::nullopt;
  return (match[1] == "n" ? 1 : -1) * std::stoi(match[2]) + 0.5;
}

}  // namespace

absl::StatusOr<Heightmap> DecodeSrtm(std::string_view bytes, std::string_view file,
                                     std::optional<int> width) {
  if (!width && bytes.size() == sizeof(int16_t) * kPolarColumns * kFineRows) width = kPolarColumns;
  KILN_ASSIGN_OR_RETURN(Heightmap heightmap, DecodeRaw(bytes, RawFormat::kSrtm, width));
  const int columns = heightmap.values.width;
  const int rows = heightmap.values.height;
  const std::optional<double> latitude = CentralLatitudeOf(file);
  heightmap.lacks_latitude = !latitude && (rows == kFineRows || rows == kCoarseRows);
  if (latitude && columns > 1 && rows > 1) {
    const GridPlacement grid{{0, *latitude}, {1.0 / (columns - 1), 0}, {0, -1.0 / (rows - 1)}};
    KILN_RETURN_IF_ERROR(MeasureCells(InDegrees(), grid, heightmap));
  }
  return heightmap;
}

}  // namespace kiln
