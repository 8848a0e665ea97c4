#include "render/bake/preview.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "base/numbers.h"
#include "render/bake/ground.h"
#include "render/bake/lit_view.h"
#include "render/core/board.h"

namespace kiln {
namespace {

constexpr Rgba kUncovered{44, 47, 55, 255};
constexpr int kBoardWidth = 1600;
// Pictures with a longer side than these are decimated.
constexpr int kMaxSide = 2048;
constexpr int kMaxThumbnailSide = 256;
// A clip with more steps than this shows every second step, or fewer.
constexpr int kMostSteps = 32;

Rgba Gray(int level) {
  return {static_cast<uint8_t>(level), static_cast<uint8_t>(level), static_cast<uint8_t>(level), 255};
}

struct Channel {
  std::string_view name;
  Rgba (*color)(const SpriteTexel&);
};

constexpr std::array<Channel, 10> kChannels = {{
    {"albedo", [](const SpriteTexel& texel) { return texel.albedo; }},
    {"normal", [](const SpriteTexel& texel) { return texel.normal; }},
    {"height", [](const SpriteTexel& texel) { return Gray(texel.height >> 8); }},
    {"height_back", [](const SpriteTexel& texel) { return Gray(texel.height_back >> 8); }},
    {"material", [](const SpriteTexel& texel) { return texel.material; }},
    {"emissive", [](const SpriteTexel& texel) { return texel.emissive; }},
    {"depth", [](const SpriteTexel& texel) { return Gray(texel.depth >> 8); }},
    {"depth_back", [](const SpriteTexel& texel) { return Gray(texel.depth_back >> 8); }},
    {"debris", [](const SpriteTexel& texel) { return Gray(texel.debris); }},
    {"tint", [](const SpriteTexel& texel) { return Gray(texel.tint.r); }},
}};

// Keeps every `step`th texel of every frame.
Sprite Decimate(const Sprite& sprite, int step) {
  const int width = CeilDivide(sprite.frame_width(), step);
  Sprite thin{sprite.facts(),
              GridOf({width * sprite.frames, CeilDivide(sprite.frame_height(), step)},
                     [&](int x, int y) { return sprite.at(x / width, x % width * step, y * step); })};
  thin.projection.tile_width /= step;
  thin.projection.tile_height /= step;
  thin.projection.px_per_unit /= step;
  thin.anchor /= step;
  return thin;
}

// Returns a sprite of just one of the frames.
Sprite FrameAlone(const Sprite& sprite, int frame) {
  Sprite alone{sprite.facts(),
               GridOf(sprite.Window().size(), [&](int x, int y) { return sprite.at(frame, x, y); })};
  alone.frames = 1;
  return alone;
}

// Returns the step for Decimate that makes a frame small enough for a thumbnail.
int ThumbnailStep(const Sprite& sprite) {
  return CeilDivide(std::max(sprite.frame_width(), sprite.frame_height()), kMaxThumbnailSide);
}

// Returns a window with room around `covered` and the sprite's tile, and if asked, for the whole shadow.
Rect LitWindow(const Sprite& sprite, Rect covered, bool whole_shadow) {
  constexpr int kRoom = 4;
  if (sprite.shadow_color) {
    covered = Union(covered, sprite.Window());
  } else if (whole_shadow && !sprite.is_pixel_art) {
    covered.width += static_cast<int>(sprite.height_range * sprite.projection.px_per_unit / 2);
  }
  return Union(covered, CellWindow(sprite.projection)).Grown(kRoom);
}

// Returns a rectangle that holds one frame's covered texels and its anchor.
Rect CoverageOf(const Sprite& sprite, int frame) {
  return Union(Rect(), sprite.Coverage(frame).value_or(Rect()));
}

std::string FrameName(const Sprite& sprite, int frame) {
  return sprite.variants > 1 ? std::to_string(frame) : FacingName(frame, sprite.frames);
}

// Returns the frame that faces south, or else the first variant.
int BestFrame(const Sprite& sprite) { return sprite.variants > 1 ? 0 : sprite.frames / 2; }

int ZoomFor(int texels, int room, int most) { return std::clamp(room / std::max(texels, 1), 1, most); }

void AddFrames(const Sprite& sprite, const std::string& prefix, int zoom, std::vector<BoardPanel>& panels) {
  const Rect window = LitWindow(sprite, sprite.Window(), sprite.frames == 1);
  for (int frame = 0; frame < sprite.frames; ++frame) {
    panels.push_back({prefix + FrameName(sprite, frame), DrawLitView(sprite, frame, window), zoom,
                      frame == 0 && sprite.frames > 1});
  }
}

void AddChannels(const Sprite& sprite, int zoom, std::vector<BoardPanel>& panels) {
  for (const Channel& channel : kChannels) {
    if (channel.name == "debris" && !sprite.HasDebris()) continue;
    if (channel.name.starts_with("depth") && sprite.depth_range == 0) continue;
    if (channel.name == "tint" && sprite.tints.empty()) continue;
    Image view = Transformed(sprite.texels, [&](const SpriteTexel& texel) {
      return texel.covered() ? channel.color(texel) : kUncovered;
    });
    panels.push_back({std::string(channel.name), std::move(view), zoom, &channel == kChannels.data()});
  }
}

// Draws tiles side by side as a game would pick them, from the origin to `size`.
Image DrawGroundPatch(const Sprite& sprite, glm::ivec2 size) {
  const SpriteShader shader(sprite);
  return GridOf(size, [&](int x, int y) {
    const glm::ivec2 cell = CellAt(sprite.projection, x, y);
    const SpriteTexel found =
        sprite.FromAnchor(PickVariant(sprite, cell.x, cell.y),
                          glm::ivec2(x, y) - glm::ivec2(sprite.projection.ToScreen({cell, 0})));
    return found.covered() ? shader.Shade(found) : kUncovered;
  });
}

Image DrawSheet(const Sprite& sprite, const std::optional<Sprite>& bare) {
  const bool lone = sprite.frames == 1;
  const int row_length = std::min(sprite.frames, sprite.variants > 1 ? 16 : 8);
  const Rect window = LitWindow(sprite, sprite.Window(), lone);
  const int zoom = std::min(ZoomFor((window.width + 2) * row_length, lone ? 480 : kBoardWidth - 60, 6),
                            ZoomFor(window.height, 480, 6));
  const int width = lone ? kBoardWidth : std::max((window.width * zoom + 6) * row_length + 6, 600);
  std::vector<BoardPanel> panels;
  if (sprite.ground) {
    const int patch_zoom = ZoomFor(window.width, 120, 3);
    const glm::ivec2 room(std::min(width, 1200) - 12, 480);
    panels.push_back({"as ground", DrawGroundPatch(sprite, room / patch_zoom), patch_zoom});
  }
  AddFrames(sprite, "", zoom, panels);
  if (bare) AddFrames(*bare, "bare, ", zoom, panels);
  AddChannels(sprite, lone ? std::max(zoom / 2, 1) : ZoomFor(sprite.texels.width, width / 2 - 9, zoom),
              panels);
  return DrawBoard(panels, width);
}

}  // namespace

Image DrawPreview(const SetMember& member) {
  const Sprite& sprite = member.sprite;
  const int shown_width = sprite.frame_width() * std::clamp(sprite.frames, 3, 8);
  const int step = CeilDivide(std::max(shown_width, 3 * sprite.texels.height), kMaxSide);
  if (step == 1) return DrawSheet(sprite, member.bare);
  return DrawSheet(Decimate(sprite, step),
                   member.bare ? std::optional(Decimate(*member.bare, step)) : std::nullopt);
}

Image DrawClipsPreview(std::span<const BakedClip> clips) {
  const Sprite& first = clips.front().steps.front().sprite;
  const int decimation = ThumbnailStep(first);
  const Sprite still = Decimate(first, decimation);
  const Rect rest = still.Coverage().value_or(Rect());
  const int zoom = clips.size() > 12 ? 1 : ZoomFor(rest.width, 185, 3);
  std::vector<BoardPanel> panels;
  if (first.frames > 1)
    AddFrames(still.shadow_color ? still : still.Reframed(Union(rest, {0, 0, 1, 1})), "", zoom, panels);
  for (const BakedClip& clip : clips) {
    const int count = static_cast<int>(clip.steps.size());
    std::vector<Sprite> shown;
    Rect covered;
    for (int step = 0; step < count; step += CeilDivide(count, kMostSteps)) {
      shown.push_back(Decimate(FrameAlone(clip.steps[step].sprite, BestFrame(first)), decimation));
      covered = Union(covered, CoverageOf(shown.back(), 0));
    }
    for (const Sprite& sprite : shown) {
      const bool leads = &sprite == &shown.front();
      panels.push_back({leads ? fmt::format("{} ({})", clip.name, count) : "",
                        DrawLitView(sprite, 0, LitWindow(sprite, covered, false)), zoom, leads});
    }
  }
  return DrawBoard(panels, kBoardWidth);
}

ClipPreview::ClipPreview(std::span<const SetMember> steps)
    : steps_(steps), decimation_(ThumbnailStep(steps.front().sprite)) {
  for (const SetMember& step : steps) {
    const Sprite thin = Decimate(step.sprite, decimation_);
    window_ = Union(window_, LitWindow(thin, thin.Coverage().value_or(Rect()), false));
  }
}

Image ClipPreview::Draw(int step) const {
  const Sprite sprite = Decimate(steps_[step].sprite, decimation_);
  std::vector<BoardPanel> panels(sprite.frames);
  for (int frame = 0; frame < sprite.frames; ++frame) {
    panels[frame] = {.picture = DrawLitView(sprite, frame, window_), .starts_row = frame % 4 == 0};
  }
  return DrawBoard(panels, kBoardWidth);
}

Image DrawOutfits(std::span<const NamedSprite> outfits, std::span<const NamedSprite> others) {
  const int decimation = ThumbnailStep((outfits.empty() ? others : outfits).front().sprite);
  std::vector<BoardPanel> panels;
  int widest = 1;
  const auto add = [&](const std::string& caption, const Sprite& sprite, int frame, bool starts_row) {
    const Rect window = LitWindow(sprite, sprite.Coverage().value_or(Rect()), false);
    panels.push_back({caption, DrawLitView(sprite, frame, window), 1, starts_row});
    widest = std::max(widest, window.width);
  };
  for (const auto& [name, sprite] : outfits) {
    const Sprite thin = Decimate(sprite, decimation);
    for (int frame = 0; frame < thin.frames; frame += CeilDivide(thin.frames, 8))
      add(frame == 0 ? name : "", thin, frame, frame == 0 && thin.frames > 1);
  }
  for (const NamedSprite& other : others)
    add(other.name, Decimate(FrameAlone(other.sprite, BestFrame(other.sprite)), decimation), 0,
        &other == others.data());
  for (BoardPanel& panel : panels) panel.zoom = others.size() > 60 ? 1 : ZoomFor(widest, 192, 3);
  return DrawBoard(panels, kBoardWidth);
}

Image DrawThumbnail(const Sprite& sprite) {
  const Sprite thin = Decimate(sprite, ThumbnailStep(sprite));
  if (thin.ground) return DrawGroundPatch(thin, 2 * CellWindow(thin.projection).size());
  return DrawLitView(thin, BestFrame(thin), LitWindow(thin, CoverageOf(thin, BestFrame(thin)), false));
}

}  // namespace kiln
