#include "formats/picture/png.h"

#include <fmt/core.h>
#include <libdeflate.h>
#include <png.h>

#include <csetjmp>
#include <cstring>
#include <vector>

#include "base/numbers.h"
#include "base/parallel.h"
#include "formats/inflate.h"
#include "formats/picture/png_chunks.h"

namespace kiln {
namespace {

class PngDecoder : public PictureDecoder {
 public:
  explicit PngDecoder(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, Fail, [](png_struct*, const char*) {})),
        info_(png_create_info_struct(png_)) {}
  ~PngDecoder() override { png_destroy_read_struct(&png_, &info_, nullptr); }

  std::string Open(PictureShape& shape) override {
    return Guarded([&] {
      png_set_read_fn(png_, this, Take);
      // Values come as stored, so all that a chunk could add is a way to fail.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(png_, info_);
      const int type = png_get_color_type(png_, info_);
      const bool has_alpha =
          (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
      shape = {.width = static_cast<int>(png_get_image_width(png_, info_)),
               .height = static_cast<int>(png_get_image_height(png_, info_)),
               .channels = ((type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + (has_alpha ? 1 : 0)};
    });
  }

  std::string Read(int channels, Sample sample, void* texels, size_t texel_bytes) override {
    return Guarded([&] {
      png_set_expand(png_);
      sample == Sample::k8 ? png_set_scale_16(png_) : png_set_expand_16(png_);
      png_set_swap(png_);
      if (channels == 1) png_set_strip_alpha(png_);
      if (channels == 4) {
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
      }
      const int passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
      const size_t row_bytes = texel_bytes * png_get_image_width(png_, info_);
      if (png_get_rowbytes(png_, info_) != row_bytes) png_error(png_, "its texels are of another kind");
      for (int pass = 0; pass < passes; ++pass) {
        for (size_t y = 0; y < png_get_image_height(png_, info_); ++y)
          png_read_row(png_, static_cast<png_byte*>(texels) + y * row_bytes, nullptr);
      }
    });
  }

 private:
  // libpng leaves `step` by a jump when it fails, so nothing in that may need a destructor.
  template <typename Step>
  std::string Guarded(const Step& step) {
    if (setjmp(png_jmpbuf(png_)) == 0) step();
    return fault_;
  }

  static void Fail(png_struct* png, const char* reason) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->fault_ = reason;
    png_longjmp(png, 1);
  }

  static void Take(png_struct* png, png_byte* bytes, size_t count) {
    std::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "it is cut short");
    std::memcpy(bytes, rest.data(), count);
    rest.remove_prefix(count);
  }

  std::string_view rest_;
  std::string fault_;
  png_struct* png_;
  png_info* info_;
};

// Copies a row into the file's order of channels and of bytes.
void PackRow(const Texels& texels, int y, uint8_t* __restrict row) {
  const auto* source = static_cast<const uint8_t*>(texels.first) + texels.texel_bytes * texels.width * y;
  if (texels.sample == Sample::k16) {
    for (int i = 0; i < 2 * texels.width * texels.channels; ++i) row[i] = source[i ^ 1];
  } else if (texels.channels == 3 && texels.width > 0) {
    // A texel is moved as one word, whose last byte the next texel overwrites.
    const size_t step = texels.texel_bytes;
    const int last = texels.width - 1;
    for (int x = 0; x < last; ++x) std::memcpy(row + 3 * x, source + step * x, 4);
    std::memcpy(row + 3 * last, source + step * last, 3);
  } else {
    std::memcpy(row, source, texels.texel_bytes * texels.width);
  }
}

// Returns each row less the one above it. Trying PNG's other filters too takes longer than baking a sprite.
std::vector<uint8_t> FilteredRows(const Texels& texels, size_t row_bytes, int begin, int end) {
  std::vector<uint8_t> rows((row_bytes + 1) * (end - begin));
  std::vector<uint8_t> above(row_bytes);
  std::vector<uint8_t> own(row_bytes);
  if (begin > 0) PackRow(texels, begin - 1, above.data());
  for (int y = begin; y < end; ++y) {
    PackRow(texels, y, own.data());
    uint8_t* __restrict row = &rows[(row_bytes + 1) * (y - begin)];
    *row++ = PNG_FILTER_VALUE_UP;
    for (size_t i = 0; i < row_bytes; ++i) row[i] = own[i] - above[i];
    above.swap(own);
  }
  return rows;
}

std::string DeflateStrips(const Texels& texels, size_t row_bytes) {
  constexpr size_t kStripBytes = 512 << 10;
  const auto rows = static_cast<int>(kStripBytes / (row_bytes + 1) + 1);
  std::vector<DeflatedPiece> strips(CeilDivide(texels.height, rows));
  ParallelRuns(texels.height, rows, [&](int begin, int end) {
    strips[begin / rows] = DeflatePiece(AsBytes(FilteredRows(texels, row_bytes, begin, end)));
  });
  return JoinPieces(strips);
}

}  // namespace

std::unique_ptr<PictureDecoder> NewPngDecoder(std::string_view bytes) {
  return std::make_unique<PngDecoder>(bytes);
}

// This avoids libpng, which can only use zlib. libdeflate is quicker.
std::string WritePng(const Texels& texels, const PngOptions& options) {
  const char bits = texels.sample == Sample::k16 ? 16 : 8;
  const char type = texels.channels == 1   ? PNG_COLOR_TYPE_GRAY
                    : texels.channels == 3 ? PNG_COLOR_TYPE_RGB
                                           : PNG_COLOR_TYPE_RGB_ALPHA;
  std::string file(kPngSignature);
  AppendPngChunk(
      "IHDR", BigEndianBytes(texels.width) + BigEndianBytes(texels.height) + std::string{bits, type, 0, 0, 0},
      file);
  if (!options.software.empty())
    AppendPngChunk("tEXt", std::string("Software") + '\0' + options.software, file);

  const size_t row_bytes = static_cast<size_t>(texels.width) * texels.channels * bits / 8;
  const std::string packed =
      options.in_strips
          ? DeflateStrips(texels, row_bytes)
          : Deflate(AsBytes(FilteredRows(texels, row_bytes, 0, texels.height)), options.quick ? 1 : 2);
  file.reserve(file.size() + packed.size() + 24);
  AppendPngChunk("IDAT", packed, file);
  AppendPngChunk("IEND", "", file);
  return file;
}

std::string PngLibraryVersions() {
  return fmt::format("libpng {}, libdeflate {}", png_get_libpng_ver(nullptr), LIBDEFLATE_VERSION_STRING);
}

}  // namespace kiln
