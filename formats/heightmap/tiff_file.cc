#include "formats/heightmap/tiff_file.h"

#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "formats/bytes.h"
#include "formats/heightmap/heightmap.h"
#include "formats/limits.h"

namespace kiln {
namespace {

constexpr int64_t kBlockBytes = 4 * limits::kHeightmapCells;

int KeepFirstError(TIFF* /*tiff*/, void* error, const char* /*module*/, const char* format, va_list values) {
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  if (auto& first = *static_cast<std::string*>(error); first.empty()) first = text.data();
  return 1;
}

// Takes a row and a sample's index in it.
using Loader = float (*)(const char*, int64_t);

template <typename Value>
float Load(const char* row, int64_t index) {
  return static_cast<float>(LoadNumber<Value>(row + index * sizeof(Value)));
}

float LoadBit(const char* row, int64_t index) {
  return static_cast<float>(row[index / 8] >> (7 - index % 8) & 1);
}

Loader LoaderFor(int format, int bits) {
  if (format == SAMPLEFORMAT_IEEEFP) return bits == 32 ? Load<float> : bits == 64 ? Load<double> : nullptr;
  if (format != SAMPLEFORMAT_INT && format != SAMPLEFORMAT_UINT) return nullptr;
  const bool is_signed = format == SAMPLEFORMAT_INT;
  if (bits == 1) return LoadBit;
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
  // How many channels a block interleaves. If it is not all of them, each channel has blocks of its own.
  int interleaved_channels;
  int64_t row_bytes;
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
      fmt::format("is damaged ({}); export it again",
                  error_.empty() || error_.starts_with("Read error") ? "it is cut short" : error_));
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
  layout.interleaved_channels = interleaved ? FieldOf<uint16_t>(tiff_, TIFFTAG_SAMPLESPERPIXEL) : 1;
  layout.row_bytes = (layout.block_width * layout.interleaved_channels * layout.bits + 7) / 8;

  const auto photometric = FieldOf<uint16_t>(tiff_, TIFFTAG_PHOTOMETRIC);
  if (photometric > PHOTOMETRIC_MINISBLACK && photometric != PHOTOMETRIC_MASK) {
    return absl::InvalidArgumentError("is a colour picture; export the heights themselves, as one grey band");
  }
  if (LoaderFor(layout.format, layout.bits) == nullptr) {
    return absl::InvalidArgumentError(fmt::format(
        "has {}-bit samples of a kind that Kiln does not read; export it as 16-bit integers or 32-bit floats",
        layout.bits));
  }
  if (layout.row_bytes * layout.block_height > kBlockBytes) {
    return absl::OutOfRangeError("has strips or tiles of over 1 GiB; export it tiled");
  }
  return layout;
}

absl::StatusOr<Grid<float>> TiffFile::ReadChannel(const Layout& layout, int channel) {
  const Loader load = LoaderFor(layout.format, layout.bits);
  const auto read = TIFFIsTiled(tiff_) != 0 ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  // It grows as blocks are read, so that a small file that claims a large size fails before it takes memory.
  Grid<float> values;
  values.width = static_cast<int>(layout.width);
  values.height = static_cast<int>(layout.height);
  values.cells.reserve(layout.width * layout.height);
  std::vector<char> block(layout.row_bytes * layout.block_height);
  const auto blocks = [](int64_t length, int64_t each) { return (length + each - 1) / each; };
  const int64_t per_plane =
      blocks(layout.width, layout.block_width) * blocks(layout.height, layout.block_height);
  uint32_t index = channel / layout.interleaved_channels * per_plane;
  for (int64_t top = 0; top < layout.height; top += layout.block_height) {
    const int64_t rows = std::min(layout.block_height, layout.height - top);
    values.cells.resize((top + rows) * layout.width, NAN);
    for (int64_t left = 0; left < layout.width; left += layout.block_width, ++index) {
      // GDAL leaves out the blocks of a sparse file that hold only voids.
      if (TIFFGetStrileByteCount(tiff_, index) == 0 && TIFFGetStrileOffset(tiff_, index) == 0) continue;
      if (read(tiff_, index, block.data(), std::ssize(block)) < rows * layout.row_bytes) return Damaged();
      for (int64_t y = 0; y < rows; ++y) {
        for (int64_t x = 0; x < std::min(layout.block_width, layout.width - left); ++x) {
          values.at(left + x, top + y) =
              load(&block[y * layout.row_bytes],
                   x * layout.interleaved_channels + channel % layout.interleaved_channels);
        }
      }
    }
  }
  return values;
}

absl::StatusOr<Grid<float>> TiffFile::ReadAlphaOrMask(const Layout& layout) {
  uint16_t extras = 0;
  const uint16_t* kinds = nullptr;
  TIFFGetField(tiff_, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  if (extras > 0 && kinds[extras - 1] != EXTRASAMPLE_UNSPECIFIED) {
    return ReadChannel(layout, FieldOf<uint16_t>(tiff_, TIFFTAG_SAMPLESPERPIXEL) - 1);
  }
  if (TIFFLastDirectory(tiff_) != 0) return Grid<float>();
  // A mask is a later picture in the file, among the overviews.
  TiffFile rest(bytes_);
  while (TIFFReadDirectory(rest.tiff_) != 0) {
    if (FieldOf<uint32_t>(rest.tiff_, TIFFTAG_SUBFILETYPE) != FILETYPE_MASK) continue;
    KILN_ASSIGN_OR_RETURN(const Layout mask, rest.ReadLayout());
    if (mask.width == layout.width && mask.height == layout.height) return rest.ReadChannel(mask, 0);
  }
  return Grid<float>();
}

absl::StatusOr<TiffFile::Samples> TiffFile::ReadSamples() {
  KILN_ASSIGN_OR_RETURN(const Layout layout, ReadLayout());
  KILN_ASSIGN_OR_RETURN(Grid<float> values, ReadChannel(layout, 0));
  KILN_ASSIGN_OR_RETURN(const Grid<float> alpha, ReadAlphaOrMask(layout));
  for (size_t i = 0; i < alpha.cells.size(); ++i) {
    values.cells[i] = alpha.cells[i] > 0 ? values.cells[i] : NAN;
  }
  return Samples{std::move(values), layout.bits, layout.format == SAMPLEFORMAT_UINT};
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
