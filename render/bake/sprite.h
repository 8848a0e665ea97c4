#pragma once

#include <glm/vec2.hpp>

#include "render/image.h"
#include "render/projection.h"

namespace kiln {

// Everything that a sprite knows about one texel, encoded as its files hold it. All zero where uncovered.
struct SpriteTexel {
  bool covered() const { return albedo.a != 0; }
  bool operator==(const SpriteTexel&) const = default;

  Rgba albedo;
  Rgba normal;
  Rgba material;
  Rgba emissive;
  uint16_t height = 0;
  uint16_t height_back = 0;
};

// A baked v3 sprite. docs/sprites.md describes the format.
struct Sprite {
  int frame_width() const { return texels.width / frames; }
  int frame_height() const { return texels.height; }
  const SpriteTexel& at(int frame, int x, int y) const { return texels.at(frame * frame_width() + x, y); }
  double HeightOf(uint16_t level) const { return level / 65535.0 * height_range; }

  // One of the texels' members as a picture, such as Channel(&SpriteTexel::albedo).
  template <typename Cell>
  Grid<Cell> Channel(Cell SpriteTexel::*member) const {
    Grid<Cell> channel(texels.width, texels.height);
    for (size_t i = 0; i < texels.cells.size(); ++i) channel.cells[i] = texels.cells[i].*member;
    return channel;
  }

  Projection projection;
  int frames = 1;
  // Where the model's origin lands within a frame.
  glm::ivec2 anchor{0};
  double height_range = 1;
  float emissive_scale = 0;
  // The frames, left to right.
  Grid<SpriteTexel> texels;
};

}  // namespace kiln
