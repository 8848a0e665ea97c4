#pragma once

#include <map>
#include <span>
#include <vector>

#include "render/scene/scene.h"

namespace kiln {

// The heights between which a texel's ray is inside its object, in tiles above the origin.
struct Solid {
  bool empty() const { return front < back; }

  float back = 1;
  float front = 0;
};

// One frame of a sprite, trimmed to what it covers.
struct Cel {
  Cel(const Sprite& whole, int index);

  // Returns a texel, counted from the window's corner.
  const SpriteTexel& at(int x, int y) const {
    return sprite->at(frame, window.x + sprite->anchor.x + x, window.y + sprite->anchor.y + y);
  }

  const Sprite* sprite;
  int frame;
  // The covered part, in texels from the anchor. It may be empty.
  Rect window;
  // These cast the shadows. Flames, which are the texels that both glow and vanish, are left empty.
  Grid<Solid> solids;
  glm::ivec2 in_atlas{0};
};

// The cels of some figures, and their places in one atlas. The figures must outlive it.
class Cels {
 public:
  explicit Cels(std::span<const Figure> figures);

  const Cel& Of(const Sprite& sprite, int frame) const { return cels_[first_.at(&sprite) + frame]; }
  const std::vector<Cel>& all() const { return cels_; }
  glm::ivec2 atlas_size() const { return atlas_size_; }

 private:
  void Add(const Sprite& sprite);
  void Pack();

  std::vector<Cel> cels_;
  std::map<const Sprite*, size_t> first_;
  glm::ivec2 atlas_size_{1};
};

}  // namespace kiln
