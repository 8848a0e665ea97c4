#include "render/bake/sprite.h"

#include <algorithm>

namespace kiln {

bool Sprite::HasDebris() const {
  return std::ranges::any_of(texels.cells, [](const SpriteTexel& texel) { return texel.debris != 0; });
}

std::optional<Rect> Sprite::Coverage() const {
  std::optional<Rect> covered;
  for (int frame = 0; frame < frames; ++frame) {
    if (const std::optional<Rect> part = Coverage(frame)) covered = Union(covered.value_or(*part), *part);
  }
  return covered;
}

std::optional<Rect> Sprite::Coverage(int frame) const {
  return BoundsWhere(Window(), [&](int x, int y) { return at(frame, x + anchor.x, y + anchor.y).covered(); });
}

Sprite Sprite::Reframed(const Rect& window) const {
  Sprite result{facts(), {window.width * frames, window.height}};
  result.anchor = -window.corner();
  const Rect kept = Intersection(window, Window());
  for (int y = kept.y; y < kept.bottom(); ++y) {
    for (int frame = 0; frame < frames && kept.width > 0; ++frame) {
      std::copy_n(&at(frame, kept.x + anchor.x, y + anchor.y), kept.width,
                  &result.texels.at(frame * window.width + kept.x - window.x, y - window.y));
    }
  }
  return result;
}

}  // namespace kiln
