#include "formats/heightmap/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/heightmap/esri_ascii.h"
#include "formats/heightmap/geotiff.h"
#include "formats/heightmap/interpret.h"
#include "formats/heightmap/raw.h"
#include "formats/limits.h"
#include "formats/picture/picture.h"
#include "formats/picture/png_chunks.h"

namespace kiln {
namespace {

// Tools write their voids as NaN, infinity or the most negative float, and seldom say so.
constexpr float kBeyondAnyHeight = 1e9F;

bool IsTiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view start = bytes.substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

// Makes a raster of a format that holds nothing but values. If those are levels, they have `bits` bits.
absl::StatusOr<Raster> BareRaster(absl::StatusOr<Heightmap> heightmap, int bits = 16) {
  KILN_RETURN_IF_ERROR(heightmap.status());
  heightmap->top_level = static_cast<float>((1 << bits) - 1);
  return Raster{*std::move(heightmap)};
}

absl::StatusOr<Raster> Decode(std::string_view bytes, const std::string& file, std::optional<int> raw_width) {
  const std::optional<RawFormat> format = RawFormatOf(file);
  if (format == RawFormat::kSrtm) return BareRaster(DecodeSrtm(bytes, file, raw_width));
  if (format) return BareRaster(DecodeRaw(bytes, *format, raw_width));
  if (IsTiff(bytes)) return DecodeGeoTiff(bytes);
  if (IsPng(bytes)) return BareRaster(DecodeHeightPicture(bytes), std::clamp(BitDepthOfPng(bytes), 1, 16));
  if (IsExr(bytes)) return BareRaster(DecodeHeightPicture(bytes));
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
  problems.Error(absl::IsOutOfRange(status) ? ProblemCode("too-large") : ProblemCode("bad-heightmap"), {file},
                 "the heightmap " + MessageOf(status));
}

std::optional<Heightmap> ReadHeightmap(std::string_view bytes, const std::string& file,
                                       std::optional<int> raw_width, Problems& problems,
                                       const Sidecars& sidecars, GroundSize ground_size) {
  std::optional<Raster> raster;
  if (IsEsriAscii(bytes)) {
    raster = ReadEsriAscii(bytes, file, problems);
  } else if (absl::StatusOr<Raster> decoded = Decode(bytes, file, raw_width); decoded.ok()) {
    raster = *std::move(decoded);
  } else {
    ReportHeightmapError(decoded.status(), file, problems);
  }
  if (!raster) return std::nullopt;
  absl::StatusOr<Heightmap> heightmap =
      InterpretRaster(*std::move(raster), sidecars, ground_size, file, problems);
  if (!heightmap.ok()) {
    ReportHeightmapError(heightmap.status(), file, problems);
    return std::nullopt;
  }
  for (float& value : heightmap->values.cells) value = std::abs(value) < kBeyondAnyHeight ? value : NAN;
  return *std::move(heightmap);
}

}  // namespace kiln
