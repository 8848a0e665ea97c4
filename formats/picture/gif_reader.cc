// This reads through giflib, a record at a time, so that each size is checked before it is allocated.
#include <gif_lib.h>

#include <array>

#include "base/non_copyable.h"
#include "formats/picture/animation.h"
#include "formats/picture/damage.h"

namespace kiln {
namespace {

constexpr GraphicsControlBlock kNoControl = {DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};

// Returns the numbers of a frame's rows, in the order in which they are stored.
std::vector<int> RowsOf(const GifImageDesc& image) {
  constexpr std::array<std::pair<int, int>, 5> kPasses = {{{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}}};
  std::vector<int> rows;
  for (int pass = image.Interlace ? 1 : 0; pass < (image.Interlace ? 5 : 1); ++pass) {
    for (int y = kPasses[pass].first; y < image.Height; y += kPasses[pass].second) rows.push_back(y);
  }
  return rows;
}

class GifReader : NonCopyable {
 public:
  explicit GifReader(std::string_view bytes) : rest_(bytes), gif_(DGifOpen(this, Supply, nullptr)) {}
  ~GifReader() { DGifCloseFile(gif_, nullptr); }

  absl::StatusOr<std::vector<TimedPicture>> ReadAll() {
    if (gif_ == nullptr || gif_->SWidth < 1 || gif_->SHeight < 1)
      return DamagedPicture("it does not start as a GIF does");
    for (GifRecordType record = UNDEFINED_RECORD_TYPE; record != TERMINATE_RECORD_TYPE;) {
      KILN_RETURN_IF_ERROR(Check(DGifGetRecordType(gif_, &record)));
      if (record == EXTENSION_RECORD_TYPE) KILN_RETURN_IF_ERROR(ReadExtension());
      if (record == IMAGE_DESC_RECORD_TYPE) KILN_RETURN_IF_ERROR(ReadFrame());
    }
    if (frames_.empty()) return DamagedPicture("it has no frame");
    return std::move(frames_);
  }

 private:
  static int Supply(GifFileType* gif, GifByteType* to, int wanted) {
    std::string_view& rest = static_cast<GifReader*>(gif->UserData)->rest_;
    const size_t count = rest.copy(reinterpret_cast<char*>(to), wanted);
    rest.remove_prefix(count);
    return static_cast<int>(count);
  }

  absl::Status Check(int result) const {
    if (result == GIF_OK) return absl::OkStatus();
    return DamagedPicture(rest_.empty() ? "it is cut short" : "a frame does not decode");
  }

  absl::Status ReadExtension() {
    int code = 0;
    GifByteType* block = nullptr;
    KILN_RETURN_IF_ERROR(Check(DGifGetExtension(gif_, &code, &block)));
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr)
      DGifExtensionToGCB(block[0], block + 1, &control_);
    while (block != nullptr) KILN_RETURN_IF_ERROR(Check(DGifGetExtensionNext(gif_, &block)));
    return absl::OkStatus();
  }

  absl::Status ReadFrame() {
    KILN_RETURN_IF_ERROR(CheckAnimationSize(std::ssize(frames_) + 1, gif_->SWidth, gif_->SHeight));
    if (frames_.empty()) canvas_ = Image(gif_->SWidth, gif_->SHeight);
    KILN_RETURN_IF_ERROR(Check(DGifGetImageDesc(gif_)));
    const GifImageDesc& image = gif_->Image;
    const Rect area = Intersection({image.Left, image.Top, image.Width, image.Height},
                                   {0, 0, canvas_.width, canvas_.height});
    // Browsers take a delay under two hundredths for none.
    frames_.push_back({canvas_, control_.DelayTime < 2 ? kUnsetDelaySeconds : control_.DelayTime / 100.0});
    KILN_RETURN_IF_ERROR(Paint(area, frames_.back().picture));
    if (control_.DisposalMode != DISPOSE_PREVIOUS) canvas_ = frames_.back().picture;
    for (int y = area.y; y < area.bottom() && area.width > 0 && control_.DisposalMode == DISPOSE_BACKGROUND;
         ++y)
      std::fill_n(&canvas_.at(area.x, y), area.width, Rgba());
    control_ = kNoControl;
    return absl::OkStatus();
  }

  absl::Status Paint(const Rect& area, Image& picture) {
    const GifImageDesc& image = gif_->Image;
    const ColorMapObject* colors = image.ColorMap != nullptr ? image.ColorMap : gif_->SColorMap;
    if (colors == nullptr || image.Width < 1 || image.Height < 1)
      return DamagedPicture("a frame has no colours or no size");
    if (image.Width > 2 * picture.width || image.Height > 2 * picture.height)
      return DamagedPicture("a frame is far larger than the whole");
    std::vector<GifPixelType> line(image.Width);
    for (const int y : RowsOf(image)) {
      KILN_RETURN_IF_ERROR(Check(DGifGetLine(gif_, line.data(), image.Width)));
      for (int x = 0; x < area.width && y < area.height; ++x) {
        if (line[x] == control_.TransparentColor) continue;
        const GifColorType color = line[x] < colors->ColorCount ? colors->Colors[line[x]] : GifColorType{};
        picture.at(area.x + x, area.y + y) = {color.Red, color.Green, color.Blue, 255};
      }
    }
    return absl::OkStatus();
  }

  std::string_view rest_;
  GifFileType* gif_;
  GraphicsControlBlock control_ = kNoControl;
  // What the next frame is painted on.
  Image canvas_;
  std::vector<TimedPicture> frames_;
};

}  // namespace

absl::StatusOr<std::vector<TimedPicture>> DecodeGif(std::string_view bytes) {
  return GifReader(bytes).ReadAll();
}

}  // namespace kiln
