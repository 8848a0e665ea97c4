#include "render/bake/atlas.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <cmath>

#include "base/numbers.h"
#include "image/bleed.h"
#include "image/color.h"
#include "render/bake/lit_view.h"
#include "render/core/camera.h"

namespace kiln {
namespace {

constexpr Rgba kClearAndFlat{128, 128, 255, 0};

void DrawFrame(const AtlasFrame& source, const Rect& place, Atlas& atlas) {
  const Sprite& sprite = *source.sprite;
  const ScreenNormals normals(sprite.projection);
  const SpriteShader shader(sprite);
  for (int y = 0; y < place.height; ++y) {
    for (int x = 0; x < place.width; ++x) {
      const SpriteTexel& texel = sprite.at(source.frame, x, y);
      if (!texel.covered()) continue;
      atlas.albedo.at(place.x + x, place.y + y) = texel.albedo;
      atlas.lit.at(place.x + x, place.y + y) = shader.Shade(texel);
      atlas.normal.at(place.x + x, place.y + y) = normals.Of(texel.normal);
      atlas.emissive.at(place.x + x, place.y + y) = texel.emissive;
    }
  }
}

}  // namespace

ScreenNormals::ScreenNormals(const Projection& projection) {
  const Camera camera = Camera::Sheared(projection, {0, 0, 1, 1}, {});
  to_view_ = glm::transpose(glm::dmat3(camera.right, camera.up, camera.back));
}

Rgba ScreenNormals::Of(Rgba normal) const {
  return EncodeLinear(glm::normalize(to_view_ * (DecodeLinear(normal) * 2.0F - 1.0F)) * 0.5F + 0.5F);
}

absl::StatusOr<Atlas> DrawAtlas(std::span<const AtlasFrame> frames) {
  const glm::ivec2 size(frames.front().sprite->frame_width(), frames.front().sprite->frame_height());
  const glm::ivec2 pitch = size + kAtlasPadding;
  const int count = static_cast<int>(frames.size());
  const int columns =
      std::min(static_cast<int>(std::ceil(std::sqrt(1.0 * count * pitch.y / pitch.x))), count);
  const glm::ivec2 whole = pitch * glm::ivec2(columns, CeilDivide(count, columns)) + kAtlasPadding;
  if (std::max(whole.x, whole.y) > kMaxAtlasSide) {
    return absl::OutOfRangeError(fmt::format("its atlas would be {}x{} px, and the limit is {} a side",
                                             whole.x, whole.y, kMaxAtlasSide));
  }
  const Image blank(whole);
  Atlas atlas{columns, {}, blank, blank, Image(whole.x, whole.y, kClearAndFlat), blank};
  for (int i = 0; i < count; ++i) {
    const glm::ivec2 corner = pitch * glm::ivec2(i % columns, i / columns) + kAtlasPadding;
    DrawFrame(frames[i], atlas.places.emplace_back(Rect::At(corner, size)), atlas);
  }
  for (Image* picture : {&atlas.albedo, &atlas.lit, &atlas.normal, &atlas.emissive}) PadEdges(*picture);
  return atlas;
}

}  // namespace kiln
