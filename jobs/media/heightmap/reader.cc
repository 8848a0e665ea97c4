#include "jobs/media/heightmap/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "jobs/limits.h"
#include "jobs/media/heightmap/esri_ascii.h"
#include "jobs/media/heightmap/geotiff.h"
#include "jobs/media/heightmap/raw.h"
#include "jobs/media/heightmap/srtm.h"
#include "jobs/media/picture.h"

namespace kiln {
namespace {

// Tools write their voids as NaN, infinity or the most negative float, and seldom say so.
constexpr float kBeyondAnyHeight = 1e9F;

bool IsTiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view start = bytes.substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

absl::StatusOr<Heightmap> Decode(std::string_view bytes, const std::string& file,
                                 std::optional<int> raw_width) {
  const std::optional<RawFormat> format = RawFormatOf(file);
  if (format == RawFormat::kSrtm) return DecodeSrtm(bytes, file, raw_width);
  if (format) return DecodeRaw(bytes, *format, raw_width);
  if (IsTiff(bytes)) return DecodeGeoTiff(bytes);
  if (IsPng(bytes) || IsExr(bytes)) return DecodeHeightPicture(bytes);
  return absl::InvalidArgumentError(
      bytes.empty() ? "is empty; export it again"
                    : "is not PNG, TIFF, EXR or ESRI ASCII, and its name does not end in .r16, .raw, .r32 or "
                      ".hgt; convert it to one of those");
}

}  // namespace

absl::Status CheckHeightmapSize(int64_t width, int64_t height) {
  if (width < 1 || height < 1) return absl::InvalidArgumentError("has no cells; export it again");
  if (std::max(width, height) <= limits::kHeightmapSide && width * height <= limits::kHeightmapCells) {
    return absl::OkStatus();
  }
  return absl::OutOfRangeError(
      fmt::format("is {}x{}, and the limit is {} a side and {} cells in all; crop or shrink it", width,
                  height, limits::kHeightmapSide, limits::kHeightmapCells));
}

void ReportHeightmapError(const absl::Status& status, const std::string& file, Problems& problems) {
  problems.Error(absl::IsOutOfRange(status) ? "too-large" : "bad-heightmap", {file},
                 "the heightmap " + MessageOf(status));
}

std::optional<Heightmap> ReadHeightmap(std::string_view bytes, const std::string& file,
                                       std::optional<int> raw_width, Problems& problems,
                                       std::string_view prj) {
  std::optional<Heightmap> heightmap;
  if (IsEsriAscii(bytes)) {
    heightmap = ReadEsriAscii(bytes, prj, file, problems);
  } else if (absl::StatusOr<Heightmap> decoded = Decode(bytes, file, raw_width); decoded.ok()) {
    heightmap = *std::move(decoded);
  } else {
    ReportHeightmapError(decoded.status(), file, problems);
  }
  if (!heightmap) return std::nullopt;
  for (float& value : heightmap->values.cells) value = std::abs(value) < kBeyondAnyHeight ? value : NAN;
  return heightmap;
}

}  // namespace kiln
