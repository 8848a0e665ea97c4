// The pixel style, which docs/pixel-art.md describes.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/non_copyable.h"
#include "render/pixel/ramps.h"

namespace kiln::pixel {

struct Style {
  Tones tones;
  bool has_lines = true;
  // If set, the outer line has this colour. Otherwise it has that of the ramp which it borders.
  std::optional<Rgba> outline_color;
  bool dithers = false;
};

// What a sprite is painted with. It is chosen once, for all facings and steps.
struct Paints : NonCopyable {
  // If `given_palette` is empty, the sprite gets one of its own.
  Paints(const Style& chosen_style, std::vector<Rgba> given_palette)
      : style(chosen_style), palette(std::move(given_palette)), has_own_palette(palette.empty()) {}

  // Adds regions, and fits their ramps. The ramps of those that were added before stay as they are.
  void Add(std::span<const Region> more);
  // Returns the region of a material that pins its ramp, or else -1.
  int PinnedRegionOf(const Material& material) const;
  // Returns the ramp that a region has in this palette.
  Ramp RampOf(const Region& region) const;

  Style style;
  std::vector<Rgba> palette;
  bool has_own_palette;
  std::vector<Region> regions;
  RegionFinder finder{regions};
  // There is one for each region. These and the style's outline have only the palette's colours.
  std::vector<Ramp> ramps;
};

// Returns the colours that a sprite of these regions would like.
PaletteWishes WishesOf(std::span<const Region> regions, const Style& style);

}  // namespace kiln::pixel
