#include "render/stage/label.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <array>

#include "render/embedded.h"

namespace kiln {
namespace {

constexpr int kFontPixels = 10;
constexpr int kBaseline = 10;

struct Glyph {
  // From the pen, at the top of the line, to the coverage's top left.
  glm::ivec2 offset{0};
  Grid<uint8_t> coverage;
};
using Font = std::array<Glyph, 128>;

Glyph CopyGlyph(const FT_GlyphSlotRec& slot) {
  Glyph glyph{{slot.bitmap_left, kBaseline - slot.bitmap_top},
              {static_cast<int>(slot.bitmap.width), static_cast<int>(slot.bitmap.rows)}};
  for (int y = 0; y < glyph.coverage.height; ++y) {
    for (int x = 0; x < glyph.coverage.width; ++x) {
      glyph.coverage.at(x, y) = slot.bitmap.buffer[y * slot.bitmap.pitch + x];
    }
  }
  return glyph;
}

Font LoadFont() {
  Font font;
  const std::string_view file = EmbeddedFile("DejaVuSansMono.ttf");
  FT_Library library = nullptr;
  FT_Face face = nullptr;
  if (FT_Init_FreeType(&library) != 0) return font;
  if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(file.data()),
                         static_cast<FT_Long>(file.size()), 0, &face) == 0) {
    FT_Set_Pixel_Sizes(face, 0, kFontPixels);
    for (size_t code = ' '; code < font.size(); ++code) {
      if (FT_Load_Char(face, code, FT_LOAD_RENDER) == 0) font[code] = CopyGlyph(*face->glyph);
    }
  }
  FT_Done_FreeType(library);
  return font;
}

uint8_t Mix(int below, int above, int share) { return (below * (255 - share) + above * share + 127) / 255; }

}  // namespace

void DrawLabel(Image& picture, glm::ivec2 corner, std::string_view text, Rgba color) {
  static const Font kFont = LoadFont();
  for (const unsigned char code : text) {
    const Glyph& glyph = kFont[code < kFont.size() ? code : '?'];
    for (int y = 0; y < glyph.coverage.height; ++y) {
      for (int x = 0; x < glyph.coverage.width; ++x) {
        const glm::ivec2 at = corner + glyph.offset + glm::ivec2(x, y);
        if (!picture.Contains(at.x, at.y)) continue;
        Rgba& texel = picture.at(at.x, at.y);
        const int share = glyph.coverage.at(x, y);
        texel = {Mix(texel.r, color.r, share), Mix(texel.g, color.g, share), Mix(texel.b, color.b, share),
                 255};
      }
    }
    corner.x += kLabelAdvance;
  }
}

}  // namespace kiln
