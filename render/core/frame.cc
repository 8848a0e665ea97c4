#include "render/core/frame.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <bit>

#include "image/color.h"
#include "render/core/glsl.h"
#include "render/core/label.h"
#include "render/pixel/ramps.h"

namespace kiln {
namespace glsl {
#include "shaders/tone_map.glsl"
}  // namespace glsl

namespace {

// This is sRGB's level 128 in linear light.
constexpr float kMidGray = 0.2158F;

Rgba ToneMapTranslucent(const glm::vec4& texel) {
  const glm::vec3 over_gray = ToneMap(glm::vec3(texel) + (1 - texel.a) * kMidGray);
  const float alpha = std::max(texel.a, (glsl::Peak(over_gray) - kMidGray) / (1 - kMidGray));
  if (ToLevel(alpha) == 0) return {};
  Rgba color = EncodeSrgb((over_gray - (1 - alpha) * kMidGray) / alpha);
  color.a = ToLevel(alpha);
  return color;
}

Rgba QuantizeData(const glm::vec4& texel) {
  return {ToLevel(texel.r), ToLevel(texel.g), ToLevel(texel.b), ToLevel(texel.a)};
}

void KeepToPalette(std::span<const Rgba> palette, Image& picture) {
  absl::flat_hash_map<uint32_t, Rgba> nearest;
  for (Rgba& texel : picture.cells) {
    if (texel.a == 0) continue;
    const auto [entry, is_new] = nearest.try_emplace(std::bit_cast<uint32_t>(texel));
    if (is_new) entry->second = pixel::NearestColor(texel, palette);
    texel = {entry->second.r, entry->second.g, entry->second.b, texel.a};
  }
}

// Draws a caption on a dark plate, if there is room for it.
void DrawCaption(const Caption& caption, Image& picture) {
  constexpr int kMargin = 3;
  const Rect& area = caption.area;
  const int room = area.width - 4 * kMargin;
  if (caption.text.empty() || room < kLabelAdvance || area.height < kLabelHeight + 3 * kMargin) return;
  const Rect plate{area.x + kMargin, area.bottom() - kLabelHeight - 1 - kMargin,
                   std::min(LabelWidth(caption.text), room) + 2 * kMargin, kLabelHeight + 1};
  for (int y = plate.y; y < plate.bottom(); ++y) {
    for (int x = plate.x; x < plate.right(); ++x)
      picture.at(x, y) = EncodeSrgb(DecodeSrgb(picture.at(x, y)) * 0.15F);
  }
  DrawLabel(picture, {plate.x + kMargin, plate.y}, caption.text, {240, 234, 220, 255}, room);
}

}  // namespace

[[gnu::flatten]] glm::vec3 ToneMap(const glm::vec3& light) { return glsl::ApplyToneMap(light); }

Image ToneMapFrame(const Frame& frame) {
  if (!frame.tone_mapped.cells.empty()) return frame.tone_mapped;
  Image picture = Transformed(frame.texels, [is_data = frame.is_data](const glm::vec4& texel) {
    if (is_data) return QuantizeData(texel);
    return texel.a >= 1 ? EncodeSrgb(ToneMap(texel)) : ToneMapTranslucent(texel);
  });
  if (!frame.palette.empty()) KeepToPalette(frame.palette, picture);
  for (const Caption& caption : frame.captions) DrawCaption(caption, picture);
  return picture;
}

Frame FrameOf(const Image& picture) {
  return {
      Transformed(picture, [](Rgba texel) { return glm::vec4(DecodeSrgb(texel), 1) * (texel.a / 255.0F); })};
}

}  // namespace kiln
