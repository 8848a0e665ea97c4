// A sprite as a file to touch up in Aseprite.
#include <algorithm>

#include "base/text.h"
#include "formats/aseprite/writer.h"
#include "formats/bytes.h"
#include "formats/sprite/atlas_writer.h"
#include "image/palette.h"
#include "render/bake/lit_view.h"

namespace kiln {
namespace {

// Returns a frame as it is lit, or else its shadow.
Image LayerOf(const AtlasFrame& source, bool is_shadow) {
  const Sprite& sprite = *source.sprite;
  const SpriteShader shader(sprite);
  return GridOf(sprite.Window().size(), [&](int x, int y) {
    const SpriteTexel& texel = sprite.at(source.frame, x, y);
    if (is_shadow) return texel.shadow ? *sprite.shadow_color : Rgba();
    return texel.covered() ? shader.Shade(texel) : Rgba();
  });
}

aseprite::Cel CelOf(const Image& picture) {
  return {.pixels = std::make_shared<aseprite::Pixels>(
              aseprite::Pixels{picture.width, picture.height, std::string(AsBytes(picture.cells))})};
}

}  // namespace

std::string AsepriteFileOf(const std::vector<AtlasTag>& tags, std::vector<Rgba> palette) {
  const AtlasFrame& first = tags.front().frames.front();
  const Sprite& sprite = *first.sprite;
  if (palette.empty()) palette = Quantize(LayerOf(first, /*is_shadow=*/false)).palette;
  if (palette.empty()) palette = {{.a = 255}};
  aseprite::Document document{.size = sprite.Window().size()};
  // The shadow is hidden, so that an export has the sprite alone until someone asks for more.
  if (sprite.shadow_color) document.layers.push_back({.name = "shadow", .is_visible = false});
  document.layers.push_back({.name = "sprite"});
  document.slices = {{"pivot", {{0, {Rect::At({0, 0}, document.size), sprite.anchor}}}}};
  for (const AtlasTag& tag : tags) {
    const int from = static_cast<int>(document.frames.size());
    document.tags.push_back({.name = Printable(tag.name, 1000),
                             .from = from,
                             .to = from + static_cast<int>(tag.frames.size()) - 1,
                             .repeat = tag.loops ? 0 : 1});
    for (size_t step = 0; step < tag.frames.size(); ++step) {
      aseprite::Frame& frame = document.frames.emplace_back();
      frame.milliseconds = static_cast<int>(std::min<int64_t>(tag.MillisecondsOf(step), UINT16_MAX));
      for (int layer = 0; layer < std::ssize(document.layers); ++layer)
        frame.cels[layer] = CelOf(LayerOf(tag.frames[step], document.layers[layer].name == "shadow"));
    }
  }
  document.frames.front().palette = std::make_shared<std::vector<Rgba>>(std::move(palette));
  return aseprite::WriteDocument(document);
}

}  // namespace kiln
