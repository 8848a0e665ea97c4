#include "render/core/label.h"

#include <fribidi.h>
#include <ft2build.h>
#include FT_FREETYPE_H

#include <map>
#include <mutex>

#include "base/non_copyable.h"
#include "base/text.h"
#include "render/embedded.h"

namespace kiln {
namespace {

constexpr int kFontPixels = 10;
constexpr int kBaseline = 10;

struct Glyph {
  // The offset from the pen, at the top of the line, to the coverage's top left.
  glm::ivec2 offset{0};
  Grid<uint8_t> coverage;
};

Glyph CopyGlyph(const FT_GlyphSlotRec& slot) {
  const FT_Bitmap& bitmap = slot.bitmap;
  return {
      {slot.bitmap_left, kBaseline - slot.bitmap_top},
      GridOf({bitmap.width, bitmap.rows}, [&](int x, int y) { return bitmap.buffer[y * bitmap.pitch + x]; })};
}

// Renders each glyph when it is first wanted, from any thread.
class Font : NonCopyable {
 public:
  Font() {
    const std::string_view file = EmbeddedFile("DejaVuSansMono.ttf");
    FT_Init_FreeType(&library_);
    FT_New_Memory_Face(library_, reinterpret_cast<const FT_Byte*>(file.data()),
                       static_cast<FT_Long>(file.size()), 0, &face_);
    FT_Set_Pixel_Sizes(face_, 0, kFontPixels);
  }
  ~Font() { FT_Done_FreeType(library_); }

  const Glyph& Of(char32_t code) {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = glyphs_.try_emplace(code);
    if (is_new && FT_Load_Char(face_, code, FT_LOAD_RENDER) == 0) entry->second = CopyGlyph(*face_->glyph);
    return entry->second;
  }

 private:
  std::mutex mutex_;
  FT_Library library_ = nullptr;
  FT_Face face_ = nullptr;
  std::map<char32_t, Glyph> glyphs_;
};

// Returns whether this is an accent that belongs on the letter before it, as macOS writes file names.
bool IsCombining(char32_t code) { return code >= 0x300 && code < 0x370; }

// Returns the characters from left to right, with Arabic's letters in their joined forms.
std::vector<FriBidiChar> InDrawingOrder(std::string_view text) {
  const std::u32string codes = CodePointsOf(text);
  std::vector<FriBidiChar> written(codes.begin(), codes.end());
  std::vector<FriBidiChar> drawn = written;
  FriBidiParType direction = FRIBIDI_PAR_ON;
  if (!written.empty() && fribidi_log2vis(written.data(), static_cast<FriBidiStrIndex>(written.size()),
                                          &direction, drawn.data(), nullptr, nullptr, nullptr) == 0)
    return written;
  // Letters that merged into a ligature leave fillers behind.
  std::erase(drawn, FRIBIDI_CHAR_FILL);
  return drawn;
}

uint8_t Mix(int below, int above, int share) { return (below * (255 - share) + above * share + 127) / 255; }

void DrawGlyph(Image& picture, glm::ivec2 pen, const Glyph& glyph, Rgba color) {
  for (int y = 0; y < glyph.coverage.height; ++y) {
    for (int x = 0; x < glyph.coverage.width; ++x) {
      const glm::ivec2 at = pen + glyph.offset + glm::ivec2(x, y);
      if (!picture.Contains(at)) continue;
      Rgba& texel = picture.at(at);
      const int share = glyph.coverage.at(x, y);
      texel = {Mix(texel.r, color.r, share), Mix(texel.g, color.g, share), Mix(texel.b, color.b, share), 255};
    }
  }
}

}  // namespace

int LabelWidth(std::string_view text) {
  int width = 0;
  for (const char32_t code : InDrawingOrder(text)) width += IsCombining(code) ? 0 : kLabelAdvance;
  return width;
}

void DrawLabel(Image& picture, glm::ivec2 corner, std::string_view text, Rgba color, int room) {
  static Font font;
  const bool is_cut = LabelWidth(text) > room;
  int width = 0;
  for (const char32_t code : InDrawingOrder(text)) {
    if (!IsCombining(code)) width += kLabelAdvance;
    const bool is_last = is_cut && width + kLabelAdvance > room;
    if (width <= room)
      DrawGlyph(picture, {corner.x + width - kLabelAdvance, corner.y}, font.Of(is_last ? U'…' : code), color);
    if (is_last) return;
  }
}

}  // namespace kiln
