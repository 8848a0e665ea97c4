// This uses giflib, since libav's encoder picks each frame's disposal without knowing the next, which can
// leave a clear background stained.
#include "formats/picture/gif_writer.h"

#include <gif_lib.h>

#include <array>
#include <cmath>

#include "image/palette.h"

namespace kiln {
namespace {

// Returns the smallest part that holds every texel that is not clear, and at least one texel.
Rect UsedPart(const Gray8Image& indices) {
  std::optional<Rect> used;
  for (int y = 0; y < indices.height; ++y) {
    for (int x = 0; x < indices.width; ++x) {
      if (indices.at(x, y) != kClearIndex) used = Union(used.value_or(Rect{x, y, 1, 1}), {x, y, 1, 1});
    }
  }
  return used.value_or(Rect{0, 0, 1, 1});
}

class GifWriter : public FrameWriter {
 public:
  GifWriter(const FrameFormat& format, PendingFile& file) : format_(format), file_(file) {}

  ~GifWriter() override { Close(); }

  absl::Status Open() {
    gif_ = EGifOpen(this, Collect, nullptr);
    if (gif_ == nullptr) return absl::InternalError("cannot start a GIF");
    EGifSetGifVersion(gif_, /*gif89=*/true);
    EGifPutScreenDesc(gif_, format_.size.x * format_.zoom, format_.size.y * format_.zoom, 8, kClearIndex,
                      nullptr);
    constexpr std::array<uint8_t, 3> kForEver = {1, 0, 0};
    EGifPutExtensionLeader(gif_, APPLICATION_EXT_FUNC_CODE);
    EGifPutExtensionBlock(gif_, 11, "NETSCAPE2.0");
    EGifPutExtensionBlock(gif_, kForEver.size(), kForEver.data());
    EGifPutExtensionTrailer(gif_);
    return Flush();
  }

  absl::Status Add(Image frame) override {
    const IndexedImage indexed = format_.transparent ? Quantize(frame) : Quantize(Changes(frame));
    const bool is_whole = format_.transparent || count_ == 0;
    WriteControl(/*has_clear=*/format_.transparent || count_ > 0);
    WritePixels(indexed, is_whole ? Rect{0, 0, format_.size.x, format_.size.y} : UsedPart(indexed.indices));
    ++count_;
    return Flush();
  }

  absl::Status Finish() override {
    Close();
    return file_.Append(bytes_);
  }

 private:
  static int Collect(GifFileType* gif, const GifByteType* bytes, int count) {
    static_cast<GifWriter*>(gif->UserData)->bytes_.append(reinterpret_cast<const char*>(bytes), count);
    return count;
  }

  void Close() {
    if (gif_ != nullptr) EGifCloseFile(std::exchange(gif_, nullptr), nullptr);
  }

  absl::Status Flush() {
    if (gif_->Error != 0) return absl::InternalError(std::string("giflib: ") + GifErrorString(gif_->Error));
    return file_.Append(std::exchange(bytes_, ""));
  }

  // Clears the texels that are as before, so that they neither flicker nor use up the palette.
  Image Changes(const Image& picture) {
    Image changes = picture;
    for (size_t i = 0; i < previous_.cells.size(); ++i) {
      if (picture.cells[i] == previous_.cells[i]) changes.cells[i].a = 0;
    }
    previous_ = picture;
    return changes;
  }

  void WriteControl(bool has_clear) {
    // Delays are whole hundredths of a second. Rounding the ends, not the lengths, keeps the total right.
    const auto hundredths = [&](int frame) {
      return static_cast<int>(std::lround(100 * frame / format_.fps));
    };
    const GraphicsControlBlock control{
        .DisposalMode = format_.transparent ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
        .DelayTime = hundredths(count_ + 1) - hundredths(count_),
        .TransparentColor = has_clear ? kClearIndex : NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    EGifPutExtension(gif_, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data());
  }

  void WritePixels(const IndexedImage& indexed, const Rect& part) {
    std::array<GifColorType, 256> colors{};
    for (size_t i = 0; i < indexed.palette.size(); ++i) {
      colors[i] = {indexed.palette[i].r, indexed.palette[i].g, indexed.palette[i].b};
    }
    const ColorMapObject palette{.ColorCount = colors.size(), .BitsPerPixel = 8, .Colors = colors.data()};
    const int zoom = format_.zoom;
    EGifPutImageDesc(gif_, part.x * zoom, part.y * zoom, part.width * zoom, part.height * zoom,
                     /*GifInterlace=*/false, &palette);
    std::vector<GifPixelType> line(part.width * zoom);
    for (int y = part.y; y < part.bottom(); ++y) {
      for (int x = 0; x < part.width; ++x)
        std::fill_n(&line[x * zoom], zoom, indexed.indices.at(part.x + x, y));
      for (int copy = 0; copy < zoom; ++copy) EGifPutLine(gif_, line.data(), static_cast<int>(line.size()));
    }
  }

  FrameFormat format_;
  PendingFile& file_;
  GifFileType* gif_ = nullptr;
  // What giflib has written since the last Flush.
  std::string bytes_;
  Image previous_;
  int count_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<FrameWriter>> NewGifWriter(const FrameFormat& format, PendingFile& file) {
  auto writer = std::make_unique<GifWriter>(format, file);
  KILN_RETURN_IF_ERROR(writer->Open());
  return writer;
}

}  // namespace kiln
