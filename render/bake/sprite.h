#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <string>
#include <vector>

#include "image/image.h"
#include "render/core/projection.h"
#include "render/geometry/box.h"

namespace kiln {

// One texel of all of a sprite's maps, encoded as its files hold it. An uncovered texel is all zero.
struct SpriteTexel {
  bool covered() const { return albedo.a != 0; }
  bool operator==(const SpriteTexel&) const = default;

  Rgba albedo;
  Rgba normal;
  Rgba material;
  Rgba emissive;
  // The finished picture, which only pixel art has.
  Rgba lit;
  // The share of it that a tint covers, that tint's number, and its shade, as in tint.png. Alpha is unused.
  Rgba tint;
  uint16_t height = 0;
  uint16_t height_back = 0;
  // Only a sprite with a depth range has these two.
  uint16_t depth = 0;
  uint16_t depth_back = 0;
  uint8_t debris = 0;
  // Whether the ground is in shadow here. This alone may be set where the texel is not covered.
  bool shadow = false;
  // Only a layer has this.
  bool is_behind_body = false;
};

inline constexpr int kNoTint = -1;

// A part of a sprite that a game may paint in another colour.
struct SpriteTint {
  std::string name;
  // The colour that the part has, of which its texels are shades.
  Rgba color;
  // In pixel art, the tones of that colour.
  std::vector<Rgba> ramp;
};

// Where a node is in each frame, and which way its y axis points. Both are in game space.
struct Socket {
  std::string node;
  std::vector<glm::dvec3> places;
  std::vector<glm::dvec3> directions;
};

// The room that a node takes up in each frame.
struct HitBox {
  struct Bounds {
    Box in_game;
    // In texels from the anchor.
    Rect on_screen;
  };

  std::string node;
  // It is empty while the node is hidden.
  std::vector<Bounds> facings;
};

// How the variants of an edge-matched set are picked.
struct Wang {
  // The chance that an edge of the map is of type 1.
  double p = 0;
  // The number of variants for each of the 16 combinations of edges.
  int per_combo = 1;
};

// What sprite.json says of a sprite.
struct SpriteFacts {
  Projection projection;
  int frames = 1;
  // If over 1, the frames are that many versions of one thing, and not facings.
  int variants = 1;
  // Where the model's origin lands within a frame.
  glm::ivec2 anchor{0};
  double height_range = 1;
  float emissive_scale = 0;
  glm::ivec2 footprint{1};
  // Whether it was cut to its cell.
  bool ground = false;
  std::optional<Wang> wang;
  bool is_pixel_art = false;
  // It is positive only in a view whose heights do not give positions. Depths run from its negative to it.
  double depth_range = 0;
  // The colour of the ground shadow, if there is one.
  std::optional<Rgba> shadow_color;
  // Whether it is a layer, whose texels know if they are behind its body.
  bool has_cut = false;
  std::vector<SpriteTint> tints;
  std::vector<Socket> sockets;
  std::vector<HitBox> hit_boxes;
};

// A baked sprite. docs/sprites.md describes the format.
struct Sprite : SpriteFacts {
  const SpriteFacts& facts() const { return *this; }
  int frame_width() const { return texels.width / frames; }
  int frame_height() const { return texels.height; }
  const SpriteTexel& at(int frame, int x, int y) const { return texels.at(frame * frame_width() + x, y); }
  SpriteTexel& at(int frame, int x, int y) { return texels.at(frame * frame_width() + x, y); }
  double HeightOf(uint16_t level) const { return level / 65535.0 * height_range; }

  // Returns a frame's rectangle, in screen texels from the anchor.
  Rect Window() const { return {-anchor.x, -anchor.y, frame_width(), frame_height()}; }
  // Returns the texel whose top left corner is at `place`, or an uncovered one if that is outside the frame.
  SpriteTexel FromAnchor(int frame, glm::ivec2 place) const {
    place += anchor;
    const bool inside = place.x >= 0 && place.y >= 0 && place.x < frame_width() && place.y < frame_height();
    return inside ? at(frame, place.x, place.y) : SpriteTexel();
  }
  // Returns the part of Window() that any frame covers, or that the given frame does.
  std::optional<Rect> Coverage() const;
  std::optional<Rect> Coverage(int frame) const;
  // Returns a copy that is cropped or padded to another Window().
  Sprite Reframed(const Rect& window) const;
  bool HasDebris() const;

  // Returns one of the texels' members as a picture, such as Channel(&SpriteTexel::albedo).
  template <typename Cell>
  Grid<Cell> Channel(Cell SpriteTexel::*member) const {
    return Transformed(texels, [&](const SpriteTexel& texel) { return texel.*member; });
  }

  // The frames lie side by side, from left to right.
  Grid<SpriteTexel> texels;
};

}  // namespace kiln
