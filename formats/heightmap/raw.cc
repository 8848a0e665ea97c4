#include "formats/heightmap/raw.h"

#include <fmt/core.h>

#include <cmath>

#include "base/tree_path.h"
#include "formats/bytes.h"

namespace kiln {
namespace {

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

std::string EncodeRaw(const Gray16Image& levels) { return std::string(AsBytes(levels.cells)); }

}  // namespace kiln
