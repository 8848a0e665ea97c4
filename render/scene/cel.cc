#include "render/scene/cel.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace kiln {

Cel::Cel(const Sprite& whole, int index)
    : sprite(&whole), frame(index), window(whole.Coverage(index).value_or(Rect())) {
  solids = GridOf(window.size(), [&](int x, int y) {
    const SpriteTexel& texel = at(x, y);
    const bool is_flame = texel.debris != 0 && (texel.emissive.r | texel.emissive.g | texel.emissive.b) != 0;
    if (!texel.covered() || is_flame) return Solid();
    return Solid{static_cast<float>(whole.HeightOf(texel.height_back)),
                 static_cast<float>(whole.HeightOf(texel.height))};
  });
}

Cels::Cels(std::span<const Figure> figures) {
  for (const Figure& figure : figures) {
    for (const Figure::Step& step : figure.steps) {
      Add(step.sprite);
      if (step.bare) Add(*step.bare);
    }
  }
  Pack();
}

void Cels::Add(const Sprite& sprite) {
  first_[&sprite] = cels_.size();
  for (int frame = 0; frame < sprite.frames; ++frame) cels_.emplace_back(sprite, frame);
}

// Packs the cels on shelves, tallest first.
void Cels::Pack() {
  std::vector<Cel*> order;
  double area = 0;
  for (Cel& cel : cels_) {
    order.push_back(&cel);
    area += static_cast<double>(cel.solids.cells.size());
    atlas_size_.x = std::max(atlas_size_.x, cel.window.width);
  }
  atlas_size_.x = std::max(atlas_size_.x, static_cast<int>(1.5 * std::sqrt(area)));
  std::ranges::stable_sort(order, std::greater(), [](const Cel* cel) { return cel->window.height; });
  glm::ivec2 next(0);
  for (Cel* cel : order) {
    if (next.x + cel->window.width > atlas_size_.x) next = {0, atlas_size_.y};
    cel->in_atlas = next;
    next.x += cel->window.width;
    atlas_size_.y = std::max(atlas_size_.y, next.y + cel->window.height);
  }
}

}  // namespace kiln
