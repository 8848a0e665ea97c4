#include "render/bake/preview.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "render/bake/lit_view.h"
#include "render/stage/label.h"

namespace kiln {
namespace {

constexpr Rgba kPaper{30, 32, 38, 255};
constexpr Rgba kPanel{44, 47, 55, 255};
constexpr Rgba kInk{190, 195, 205, 255};
constexpr int kGap = 6;
constexpr int kCaption = kLabelHeight + 2;
// Larger sprites are shown at a fraction of their size.
constexpr int kMaxSide = 2048;

Rgba Gray(uint16_t height) {
  const auto level = static_cast<uint8_t>(height >> 8);
  return {level, level, level, 255};
}

struct Channel {
  std::string_view name;
  Rgba (*color)(const SpriteTexel&);
};

constexpr std::array<Channel, 6> kChannels = {{
    {"albedo", [](const SpriteTexel& texel) { return texel.albedo; }},
    {"normal", [](const SpriteTexel& texel) { return texel.normal; }},
    {"height", [](const SpriteTexel& texel) { return Gray(texel.height); }},
    {"height_back", [](const SpriteTexel& texel) { return Gray(texel.height_back); }},
    {"material", [](const SpriteTexel& texel) { return texel.material; }},
    {"emissive", [](const SpriteTexel& texel) { return texel.emissive; }},
}};

// Every `step`th texel of every frame.
Sprite Thin(const Sprite& sprite, int step) {
  Sprite thin{.projection = {sprite.projection.tile_width / step, sprite.projection.tile_height / step,
                             sprite.projection.px_per_unit / step},
              .frames = sprite.frames,
              .anchor = sprite.anchor / step,
              .height_range = sprite.height_range,
              .emissive_scale = sprite.emissive_scale};
  const int width = (sprite.frame_width() + step - 1) / step;
  thin.texels = {width * sprite.frames, (sprite.frame_height() + step - 1) / step};
  for (int y = 0; y < thin.texels.height; ++y) {
    for (int x = 0; x < thin.texels.width; ++x) {
      thin.texels.at(x, y) = sprite.at(x / width, x % width * step, y * step);
    }
  }
  return thin;
}

// The frame and its tile, with room around them.
Rect LitWindow(const Sprite& sprite) {
  constexpr int kRoom = 4;
  const int tile_x = static_cast<int>(sprite.projection.tile_width / 2);
  const int tile_y = static_cast<int>(sprite.projection.tile_height / 2);
  // A lone frame has space to show its whole shadow.
  const int shadow =
      sprite.frames == 1 ? static_cast<int>(sprite.height_range * sprite.projection.px_per_unit / 2) : 0;
  const int left = std::max(sprite.anchor.x, tile_x) + kRoom;
  const int top = std::max(sprite.anchor.y, tile_y) + kRoom;
  const int right = std::max(sprite.frame_width() - sprite.anchor.x + shadow, tile_x) + kRoom;
  const int bottom = std::max(sprite.frame_height() - sprite.anchor.y, tile_y) + kRoom;
  return {-left, -top, left + right, top + bottom};
}

std::string_view FacingName(int frame, int frames) {
  constexpr std::array<std::string_view, 8> kNames = {"north", "north-east", "east", "south-east",
                                                      "south", "south-west", "west", "north-west"};
  return kNames[frames == 1 ? 4 : frame * 8 / frames];
}

Image ChannelView(const Sprite& sprite, const Channel& channel) {
  Image view(sprite.texels.width, sprite.texels.height);
  for (size_t i = 0; i < view.cells.size(); ++i) {
    const SpriteTexel& texel = sprite.texels.cells[i];
    view.cells[i] = texel.covered() ? channel.color(texel) : kPanel;
  }
  return view;
}

// Captioned pictures of one size, in rows.
struct Table {
  glm::ivec2 Pitch() const {
    return {std::max(cell.x * zoom, 12 * kLabelAdvance) + gap, cell.y * zoom + kCaption + kGap};
  }
  glm::ivec2 Size() const { return Pitch() * glm::ivec2(columns, rows) - glm::ivec2(gap, 0); }

  void Draw(Image& sheet, int index, std::string_view caption, const Image& picture) const {
    const glm::ivec2 at = corner + Pitch() * glm::ivec2(index % columns, index / columns);
    DrawLabel(sheet, at, caption, kInk);
    for (int y = 0; y < picture.height; ++y) {
      Rgba* row = &sheet.at(at.x, at.y + kCaption + y * zoom);
      for (int x = 0; x < picture.width; ++x) std::fill_n(row + x * zoom, zoom, picture.at(x, y));
      for (int copy = 1; copy < zoom; ++copy) {
        std::copy_n(row, picture.width * zoom, row + copy * sheet.width);
      }
    }
  }

  glm::ivec2 cell;
  int columns;
  int rows;
  int zoom;
  int gap = kGap;
  glm::ivec2 corner{kGap};
};

Image DrawSheet(const Sprite& sprite) {
  const Rect window = LitWindow(sprite);
  const bool lone = sprite.frames == 1;
  const int channel_zoom =
      std::clamp((lone ? 200 : 480) / std::max(sprite.texels.width, sprite.texels.height), 1, 3);
  const Table lit{{window.width, window.height}, sprite.frames, 1, 2 * channel_zoom, 2};
  Table channels{{sprite.texels.width, sprite.texels.height}, lone ? 3 : 2, lone ? 2 : 3, channel_zoom};
  if (!lone) {
    channels.zoom =
        std::clamp(std::min(lit.Size().x / 2 / (sprite.texels.width + 1), 200 / sprite.texels.height),
                   channel_zoom, lit.zoom);
  }
  // Beside a lone frame, and below a row of them.
  channels.corner += lone ? glm::ivec2(lit.Size().x + kGap, 0) : glm::ivec2(0, lit.Size().y);

  Image sheet(std::max(lit.corner.x + lit.Size().x, channels.corner.x + channels.Size().x) + kGap,
              std::max(lit.corner.y + lit.Size().y, channels.corner.y + channels.Size().y), kPaper);
  for (int frame = 0; frame < sprite.frames; ++frame) {
    lit.Draw(sheet, frame, FacingName(frame, sprite.frames), DrawLitView(sprite, frame, window));
  }
  for (int i = 0; i < std::ssize(kChannels); ++i) {
    channels.Draw(sheet, i, kChannels[i].name, ChannelView(sprite, kChannels[i]));
  }
  return sheet;
}

}  // namespace

Image DrawPreview(const Sprite& sprite) {
  const int longest = std::max(sprite.texels.width * (sprite.frames == 1 ? 3 : 1), 3 * sprite.texels.height);
  const int step = (longest + kMaxSide - 1) / kMaxSide;
  return step > 1 ? DrawSheet(Thin(sprite, step)) : DrawSheet(sprite);
}

}  // namespace kiln
