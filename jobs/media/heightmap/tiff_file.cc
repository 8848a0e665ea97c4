#include "jobs/media/heightmap/tiff_file.h"

#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "jobs/limits.h"
#include "jobs/media/heightmap/heightmap.h"

namespace kiln {
namespace {

constexpr int64_t kBlockBytes = 4 * limits::kHeightmapCells;

int KeepFirstError(TIFF* /*tiff*/, void* error, const char* /*module*/, const char* format, va_list values) {
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  if (auto& first = *static_cast<std::string*>(error); first.empty()) first = text.data();
  return 1;
}

using Loader = float (*)(const char*);

template <typename Value>
float Load(const char* bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<float>(value);
}

Loader LoaderFor(int format, int bits) {
  if (format == SAMPLEFORMAT_IEEEFP) return bits == 32 ? Load<float> : bits == 64 ? Load<double> : nullptr;
  if (format != SAMPLEFORMAT_INT && format != SAMPLEFORMAT_UINT) return nullptr;
  const bool is_signed = format == SAMPLEFORMAT_INT;
  if (bits == 8) return is_signed ? Load<int8_t> : Load<uint8_t>;
  if (bits == 16) return is_signed ? Load<int16_t> : Load<uint16_t>;
  if (bits == 32) return is_signed ? Load<int32_t> : Load<uint32_t>;
  return nullptr;
}

template <typename Value>
Value FieldOf(TIFF* tiff, uint32_t tag) {
  Value value = 0;
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

}  // namespace

// A strip is a block as wide as the picture.
struct TiffFile::Layout {
  int64_t width;
  int64_t height;
  int64_t block_width;
  int64_t block_height;
  int bits;
  int format;
  int64_t cell_bytes;
};

TiffFile::TiffFile(std::string_view bytes) : bytes_(bytes) {
  const auto read = [](thandle_t handle, void* out, tmsize_t size) -> tmsize_t {
    auto& file = *static_cast<TiffFile*>(handle);
    if (file.position_ > file.bytes_.size()) return 0;
    const size_t count = file.bytes_.copy(static_cast<char*>(out), size, file.position_);
    file.position_ += count;
    return static_cast<tmsize_t>(count);
  };
  const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
    auto& file = *static_cast<TiffFile*>(handle);
    return file.position_ = offset + (from == SEEK_CUR   ? file.position_
                                      : from == SEEK_END ? file.bytes_.size()
                                                         : 0);
  };
  const auto size = [](thandle_t handle) -> toff_t { return static_cast<TiffFile*>(handle)->bytes_.size(); };
  const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
  const auto close = [](thandle_t) { return 0; };
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };

  TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, kBlockBytes);
  TIFFOpenOptionsSetErrorHandlerExtR(options, KeepFirstError, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options, ignore, nullptr);
  tiff_ = TIFFClientOpenExt("TIFF", "rm", this, read, write, seek, close, size, nullptr, nullptr, options);
  TIFFOpenOptionsFree(options);
}

TiffFile::~TiffFile() {
  if (tiff_ != nullptr) TIFFClose(tiff_);
}

absl::Status TiffFile::Damaged() const {
  return absl::InvalidArgumentError(
      fmt::format("is damaged ({}); export it again", error_.empty() ? "it is cut short" : error_));
}

absl::StatusOr<TiffFile::Layout> TiffFile::ReadLayout() const {
  if (tiff_ == nullptr) return Damaged();
  const bool tiled = TIFFIsTiled(tiff_) != 0;
  Layout layout{FieldOf<uint32_t>(tiff_, TIFFTAG_IMAGEWIDTH), FieldOf<uint32_t>(tiff_, TIFFTAG_IMAGELENGTH)};
  KILN_RETURN_IF_ERROR(CheckHeightmapSize(layout.width, layout.height));
  layout.block_width = tiled ? FieldOf<uint32_t>(tiff_, TIFFTAG_TILEWIDTH) : layout.width;
  layout.block_height =
      tiled ? FieldOf<uint32_t>(tiff_, TIFFTAG_TILELENGTH)
            : std::min<int64_t>(FieldOf<uint32_t>(tiff_, TIFFTAG_ROWSPERSTRIP), layout.height);
  KILN_RETURN_IF_ERROR(CheckHeightmapSize(layout.block_width, layout.block_height));
  layout.bits = FieldOf<uint16_t>(tiff_, TIFFTAG_BITSPERSAMPLE);
  layout.format = FieldOf<uint16_t>(tiff_, TIFFTAG_SAMPLEFORMAT);
  const bool interleaved = FieldOf<uint16_t>(tiff_, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
  layout.cell_bytes = layout.bits / 8 * (interleaved ? FieldOf<uint16_t>(tiff_, TIFFTAG_SAMPLESPERPIXEL) : 1);

  if (FieldOf<uint16_t>(tiff_, TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_MINISBLACK) {
    return absl::InvalidArgumentError("is a colour picture; export the heights themselves, as one grey band");
  }
  if (LoaderFor(layout.format, layout.bits) == nullptr) {
    return absl::InvalidArgumentError(fmt::format(
        "has {}-bit samples of a kind that Kiln does not read; export it as 16-bit integers or 32-bit floats",
        layout.bits));
  }
  if (layout.block_width * layout.block_height * layout.cell_bytes > kBlockBytes) {
    return absl::OutOfRangeError("has strips or tiles of over 1 GiB; export it tiled");
  }
  return layout;
}

absl::StatusOr<TiffFile::Samples> TiffFile::ReadSamples() {
  KILN_ASSIGN_OR_RETURN(const Layout layout, ReadLayout());
  const Loader load = LoaderFor(layout.format, layout.bits);
  Samples samples{{}, layout.bits, layout.format == SAMPLEFORMAT_UINT};
  samples.values.width = static_cast<int>(layout.width);
  samples.values.height = static_cast<int>(layout.height);
  samples.values.cells.reserve(layout.width * layout.height);
  const int64_t row_bytes = layout.block_width * layout.cell_bytes;
  std::vector<char> block(row_bytes * layout.block_height);
  const auto read = TIFFIsTiled(tiff_) != 0 ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  uint32_t index = 0;
  for (int64_t top = 0; top < layout.height; top += layout.block_height) {
    const int64_t rows = std::min(layout.block_height, layout.height - top);
    samples.values.cells.resize((top + rows) * layout.width);
    for (int64_t left = 0; left < layout.width; left += layout.block_width, ++index) {
      // GDAL leaves out the blocks of a sparse file that hold only voids.
      const bool omitted = TIFFGetStrileByteCount(tiff_, index) == 0 &&
                           TIFFGetStrileOffset(tiff_, index) == 0 && !Text(TIFFTAG_GDAL_NODATA).empty();
      if (!omitted && read(tiff_, index, block.data(), std::ssize(block)) < rows * row_bytes)
        return Damaged();
      for (int64_t y = 0; y < rows; ++y) {
        for (int64_t x = 0; x < std::min(layout.block_width, layout.width - left); ++x) {
          samples.values.at(left + x, top + y) =
              omitted ? NAN : load(&block[y * row_bytes + x * layout.cell_bytes]);
        }
      }
    }
  }
  return samples;
}

// How libtiff hands a tag over depends on whether some library in the process has registered it.
template <typename Value>
std::vector<Value> TiffFile::Values(uint32_t tag, int type) const {
  const TIFFField* field = TIFFFindField(tiff_, tag, static_cast<TIFFDataType>(type));
  if (field == nullptr) return {};
  Value* values = nullptr;
  uint32_t count = 0;
  if (TIFFFieldPassCount(field) == 0) {
    if (type != TIFF_ASCII || TIFFGetField(tiff_, tag, &values) == 0) return {};
    count = std::strlen(reinterpret_cast<const char*>(values));
  } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
    TIFFGetField(tiff_, tag, &count, &values);
  } else {
    uint16_t short_count = 0;
    TIFFGetField(tiff_, tag, &short_count, &values);
    count = short_count;
  }
  return values == nullptr ? std::vector<Value>() : std::vector<Value>(values, values + count);
}

std::string TiffFile::Text(uint32_t tag) const {
  const std::vector<char> letters = Values<char>(tag, TIFF_ASCII);
  return {letters.begin(), std::find(letters.begin(), letters.end(), '\0')};
}

std::vector<double> TiffFile::Doubles(uint32_t tag) const { return Values<double>(tag, TIFF_DOUBLE); }
std::vector<uint16_t> TiffFile::Shorts(uint32_t tag) const { return Values<uint16_t>(tag, TIFF_SHORT); }

}  // namespace kiln
