// A tint marks the part of a sprite that a game may give another colour, such as a team's.
#pragma once

#include <span>
#include <vector>

#include "render/bake/sprite.h"
#include "render/bake/subsamples.h"
#include "render/geometry/surface.h"

namespace kiln {

// A subsample has a bit for each rule.
inline constexpr int kMostTintRules = 7;

// Picks points of the materials whose `tint_rules` have its bit.
struct TintRule {
  // The index of its tint. Several rules may share one.
  int tint = 0;
  // If there are any, it picks only points that are about one of these colours, or a shade of one.
  std::vector<Rgba> colors;
  // Scales how far a colour may be from those.
  float tolerance = 1;
};

class TintFinder {
 public:
  explicit TintFinder(std::span<const TintRule> rules = {});

  // These return the tint of the first rule that picks a point, or kNoTint. The albedo is linear.
  int Find(uint8_t rules, const glm::vec3& albedo) const;
  int Find(const Subsample& subsample) const {
    return subsample.tint_rules() == 0 ? kNoTint : Find(subsample.tint_rules(), subsample.Albedo());
  }

 private:
  std::span<const TintRule> rules_;
  // Each rule's colours, as lightness and chromaticity.
  std::vector<std::vector<glm::vec3>> shades_;
};

// Returns the mean colour of what a tint picks of the surfaces, or nothing if that is too little to find.
std::optional<Rgba> MeanColorOfTint(int tint, const TintFinder& finder, std::span<const Surface> surfaces);

// Fills in the tint mask of the texels that Reduce has made of these subsamples.
void MarkTints(const Subsamples& subsamples, const TintFinder& finder, int frame, Sprite& sprite);

// Returns the mask of a texel of pixel art, given its tones in the finished picture and in the albedo.
inline Rgba PixelTintMask(int tint, int lit_tone, int flat_tone) {
  return {255, static_cast<uint8_t>(tint), static_cast<uint8_t>(lit_tone | flat_tone << 4)};
}

// Removes the tints that no texel of any of the sprites has. All must list the same tints.
void DropUnusedTints(std::span<Sprite* const> sprites);

// Paints the sprite's tint of that name, if it has one, in another colour. Pixel art takes the new ramp,
// which must be as long as the old.
void Recolor(const SpriteTint& tint, Sprite& sprite);

}  // namespace kiln
