#include "render/pixel/painter.h"

#include <algorithm>

#include "image/oklab.h"

namespace kiln::pixel {

void Painter::Add(const Subsamples& subsamples, const Camera& camera, const TintFinder& tints) {
  factor_ = subsamples.factor;
  CountVotes(subsamples, camera, sprite_, paints_, tints, subsamples.window.corner() - window_.corner(),
             canvas_);
}

void Painter::Finish(int frame, const Lighting& lighting, std::span<const Snap> snaps) {
  // A ground tile's edge must stay where its neighbours expect it.
  if (!sprite_.ground) RefineSilhouette(factor_, canvas_);
  KeepFeatures(paints_, canvas_);
  Shade(lighting, paints_, canvas_);
  CutIntoBands(paints_, sprite_.ground, -window_.corner(), snaps, canvas_);
  if (paints_.style.has_lines) DrawInnerLines(paints_, canvas_);
  if (paints_.style.has_lines && !sprite_.ground) DrawOutline(canvas_);
  const Rect kept = Intersection(window_, sprite_.Window());
  for (int y = kept.y; y < kept.bottom(); ++y) {
    for (int x = kept.x; x < kept.right(); ++x) {
      const Cell& cell = canvas_.at(x - window_.x, y - window_.y);
      if (cell.is_solid) sprite_.at(frame, x + sprite_.anchor.x, y + sprite_.anchor.y) = TexelOf(cell);
    }
  }
}

SpriteTexel Painter::TexelOf(const Cell& cell) const {
  const Ramp& ramp = paints_.ramps[cell.vote.region];
  SpriteTexel texel = cell.texel;
  texel.lit = ramp[cell.tone];
  const Region& region = paints_.regions[cell.vote.region];
  const bool glows = region.glows() && sprite_.emissive_scale > 0;
  // A window's albedo is its glass and not its light, so that a game can put that out.
  texel.albedo = glows && region.pinned.empty() ? NearestColor(cell.texel.albedo, paints_.palette)
                                                : ramp[cell.flat_tone];
  texel.emissive = glows ? texel.lit : Rgba{.a = 255};
  texel.tint = TintOf(cell);
  if (!cell.is_outline) return texel;
  // A line is matte and does not glow, so that it stays dark in a game's own light.
  texel.lit = texel.albedo = paints_.style.outline_color.value_or(ramp[Tones::kLine]);
  texel.material = {0, 255, 0, 255};
  texel.emissive = {.a = 255};
  return texel;
}

// A tint may cover regions that are lighter or darker than its own colour, and their tones shift to show
// that.
Rgba Painter::TintOf(const Cell& cell) const {
  const int tint = cell.vote.tint;
  if (tint == kNoTint || (cell.is_outline && paints_.style.outline_color)) return {};
  if (cell.is_outline) return PixelTintMask(tint, Tones::kLine, Tones::kLine);
  const Tones tones = paints_.style.tones;
  const float lighter = paints_.regions[cell.vote.region].color.x - ToOklab(sprite_.tints[tint].color).x;
  const auto shifted = [&, shift = static_cast<int>(lighter / kStepLightness * tones.per_step())](int tone) {
    return tone == Tones::kLine || tone == tones.glint()
               ? tone
               : std::clamp(tone + shift, Tones::kDarkest, tones.lightest());
  };
  return PixelTintMask(tint, shifted(cell.tone), shifted(cell.flat_tone));
}

}  // namespace kiln::pixel
