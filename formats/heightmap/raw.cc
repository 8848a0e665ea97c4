#include "formats/heightmap/raw.h"

#include <fmt/core.h>

#include <cmath>
#include <regex>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/bytes.h"
#include "formats/heightmap/ground_size.h"

namespace kiln {
namespace {

// SRTM tiles have a row every one or three seconds of arc, and share their edges.
constexpr int kFineRows = 3601;
constexpr int kCoarseRows = 1201;
// Beyond 50 degrees, fine tiles may have every second column.
constexpr int kPolarColumns = 1801;

// An SRTM tile's name gives the south-west corner.
std::optional<double> CentralLatitudeOf(std::string_view file) {
  const std::string name = AsciiLower(FileNameOf(file));
  std::smatch match;
  if (!std::regex_search(name, match, std::regex(R"(([ns])(\d\d)_?[ew]\d\d\d)"))) return std::nullopt;
  return (match[1] == "n" ? 1 : -1) * std::stoi(match[2]) + 0.5;
}

float ValueAt(const char* bytes, RawFormat format) {
  if (format == RawFormat::kFloats) return LoadNumber<float>(bytes);
  if (format == RawFormat::kLevels) return static_cast<float>(LoadNumber<uint16_t>(bytes)) / 65535;
  const auto metres = LoadNumber<int16_t>(bytes, /*big_endian=*/true);
  return metres == INT16_MIN ? NAN : static_cast<float>(metres);
}

}  // namespace

std::optional<RawFormat> RawFormatOf(std::string_view file_name) {
  if (HasEnding(file_name, {".r16", ".raw"})) return RawFormat::kLevels;
  if (HasEnding(file_name, ".r32")) return RawFormat::kFloats;
  if (HasEnding(file_name, ".hgt")) return RawFormat::kSrtm;
  return std::nullopt;
}

absl::StatusOr<Heightmap> DecodeRaw(std::string_view bytes, RawFormat format, std::optional<int> width) {
  const int64_t cell_bytes = format == RawFormat::kFloats ? 4 : 2;
  const auto size = static_cast<int64_t>(bytes.size());
  const int64_t cells = size / cell_bytes;
  const int64_t columns = width.value_or(std::llround(std::sqrt(cells)));
  if (width && size % (columns * cell_bytes) != 0) {
    return absl::InvalidArgumentError(fmt::format(
        "has {} bytes, which is not a whole number of rows of {} {}-bit values; check the source's "
        "\"width\", and that the file is whole",
        size, columns, 8 * cell_bytes));
  }
  if (!width && size != columns * columns * cell_bytes) {
    return absl::InvalidArgumentError(
        fmt::format("has {} bytes, which is not a square of {}-bit values ({}x{} would have {}); give the "
                    "source's \"width\", or check that the file is whole",
                    size, 8 * cell_bytes, columns, columns, columns * columns * cell_bytes));
  }
  const int64_t rows = cells == 0 ? 0 : cells / columns;
  KILN_RETURN_IF_ERROR(CheckHeightmapSize(columns, rows));
  Heightmap heightmap{Grid<float>(static_cast<int>(columns), static_cast<int>(rows)),
                      format == RawFormat::kLevels ? Heightmap::Unit::kShare : Heightmap::Unit::kMetres};
  for (int64_t i = 0; i < cells; ++i) heightmap.values.cells[i] = ValueAt(&bytes[i * cell_bytes], format);
  return heightmap;
}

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

std::string EncodeRaw(const Gray16Image& levels) { return std::string(AsBytes(levels.cells)); }

}  // namespace kiln
