#include "render/stage/frame.h"

#include <glm/common.hpp>

#include <algorithm>

#include "image/color.h"
#include "render/stage/label.h"

namespace kiln {
namespace {

// sRGB's level 128.
constexpr float kMidGray = 0.2158F;

float Peak(const glm::vec3& light) { return std::max(std::max(light.r, light.g), light.b); }

glm::vec3 ToneMap(const glm::vec3& light) {
  constexpr float kPalest = 0.6F;
  const float peak = Peak(light);
  if (peak <= 1) return light;
  return glm::mix(light / peak, glm::vec3(1), kPalest * (peak - 1) / (peak + 3));
}

Rgba DevelopTranslucent(const glm::vec4& texel) {
  const glm::vec3 over_gray = ToneMap(glm::vec3(texel) + (1 - texel.a) * kMidGray);
  const float alpha = std::max(texel.a, (Peak(over_gray) - kMidGray) / (1 - kMidGray));
  if (ToLevel(alpha) == 0) return {};
  Rgba color = EncodeSrgb((over_gray - (1 - alpha) * kMidGray) / alpha);
  color.a = ToLevel(alpha);
  return color;
}

Rgba DevelopData(const glm::vec4& texel) {
  return {ToLevel(texel.r), ToLevel(texel.g), ToLevel(texel.b), ToLevel(texel.a)};
}

// On a dark plate.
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

Image Develop(const Frame& frame) {
  if (!frame.developed.cells.empty()) return frame.developed;
  Image picture(frame.texels.width, frame.texels.height);
  std::ranges::transform(frame.texels.cells, picture.cells.begin(),
                         [is_data = frame.is_data](const glm::vec4& texel) {
                           if (is_data) return DevelopData(texel);
                           return texel.a >= 1 ? EncodeSrgb(ToneMap(texel)) : DevelopTranslucent(texel);
                         });
  for (const Caption& caption : frame.captions) DrawCaption(caption, picture);
  return picture;
}

Frame FrameOf(const Image& picture) {
  Frame frame{{picture.width, picture.height}};
  for (size_t i = 0; i < picture.cells.size(); ++i)
    frame.texels.cells[i] = glm::vec4(DecodeSrgb(picture.cells[i]), 1) * (picture.cells[i].a / 255.0F);
  return frame;
}

}  // namespace kiln
