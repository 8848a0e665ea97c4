#include "formats/picture/plain_png.h"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "formats/inflate.h"
#include "formats/picture/png_chunks.h"

namespace kiln {
namespace {

// A larger picture is left to libpng, which needs no second copy of it.
constexpr uint64_t kMostPlainTexels = 1 << 24;

enum RowFilter : uint8_t { kNoFilter, kSubFilter, kUpFilter, kAverageFilter, kPaethFilter };

// A texel's channels, which are all worked on at once. The upper half is spare, as GCC splits up smaller
// vectors.
using ByteChannels [[gnu::vector_size(8)]] = uint8_t;
using WideChannels [[gnu::vector_size(16)]] = int16_t;

WideChannels LoadChannels(const void* texel) {
  uint32_t word = 0;
  std::memcpy(&word, texel, sizeof(word));
  return __builtin_convertvector(std::bit_cast<ByteChannels>(uint64_t{word}), WideChannels);
}

WideChannels Magnitude(WideChannels values) { return values > -values ? values : -values; }

template <RowFilter kFilter>
WideChannels Predict(WideChannels left, WideChannels above, WideChannels corner) {
  if (kFilter == kNoFilter) return WideChannels{};
  if (kFilter == kSubFilter) return left;
  if (kFilter == kUpFilter) return above;
  if (kFilter == kAverageFilter) return (left + above) >> 1;
  const WideChannels from_left = Magnitude(above - corner);
  const WideChannels from_above = Magnitude(left - corner);
  const WideChannels from_corner = Magnitude(left + above - corner - corner);
  const WideChannels from_other = from_above < from_corner ? from_above : from_corner;
  return from_left > from_other ? (from_above > from_corner ? corner : above) : left;
}

// With three channels, it reads a byte beyond the row, and alpha is left meaningless.
template <RowFilter kFilter>
void Unfilter(const char* row, int channels, const Rgba* above, Rgba* texels, int width) {
  WideChannels left{};
  WideChannels corner{};
  for (int x = 0; x < width; ++x, row += channels) {
    const WideChannels up = LoadChannels(above + x);
    left = (LoadChannels(row) + Predict<kFilter>(left, up, corner)) & 255;
    corner = up;
    const auto bytes = __builtin_convertvector(left, ByteChannels);
    std::memcpy(static_cast<void*>(texels + x), &bytes, sizeof(Rgba));
  }
}

// Returns the packed rows, or "" if a chunk other than those changes the texels.
std::string PackedRowsOf(std::string_view bytes) {
  std::string packed;
  packed.reserve(bytes.size());
  PngChunks chunks(bytes);
  std::string_view last = chunks.Next().value_or(PngChunk()).type;
  for (std::optional<PngChunk> chunk; (chunk = chunks.Next()) && chunk->type != "IEND"; last = chunk->type) {
    const bool is_next_part = chunk->type == "IDAT" && (packed.empty() || last == "IDAT");
    const bool is_ancillary = chunk->type[0] >= 'a' && chunk->type != "tRNS";
    if (!is_next_part && !is_ancillary) return "";
    if (is_next_part) packed += chunk->data;
  }
  return packed;
}

}  // namespace

std::optional<Image> DecodePlainPng(std::string_view bytes) {
  constexpr std::array kUnfilters = {Unfilter<kNoFilter>, Unfilter<kSubFilter>, Unfilter<kUpFilter>,
                                     Unfilter<kAverageFilter>, Unfilter<kPaethFilter>};
  if (BitDepthOfPng(bytes) != 8 || !FindPngFault(bytes).empty()) return std::nullopt;
  const std::string_view header = PngChunks(bytes).Next().value_or(PngChunk()).data;
  const uint64_t width = BigEndian(header);
  const uint64_t height = BigEndian(header.substr(4));
  const int channels = header[9] == 2 ? 3 : header[9] == 6 ? 4 : 0;
  const bool is_interlaced = header[12] != 0;
  if (channels == 0 || is_interlaced || width * height > kMostPlainTexels) return std::nullopt;
  const uint64_t row_bytes = 1 + width * channels;
  const std::optional<std::string> rows = Inflate(PackedRowsOf(bytes), row_bytes * height);
  if (!rows) return std::nullopt;

  Image picture(static_cast<int>(width), static_cast<int>(height));
  const std::vector<Rgba> blank(width);
  for (int y = 0; y < picture.height; ++y) {
    const char* row = rows->c_str() + y * row_bytes;
    const auto filter = static_cast<uint8_t>(*row);
    if (filter >= kUnfilters.size()) return std::nullopt;
    kUnfilters[filter](row + 1, channels, y > 0 ? &picture.at(0, y - 1) : blank.data(), &picture.at(0, y),
                       picture.width);
    for (int x = 0; channels == 3 && x < picture.width; ++x) picture.at(x, y).a = 255;
  }
  return picture;
}

}  // namespace kiln
