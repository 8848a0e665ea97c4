#include "render/pixel/style.h"

#include <algorithm>

namespace kiln::pixel {

void Paints::Add(std::span<const Region> more) {
  if (has_own_palette) {
    constexpr int kOwnColors = 32;
    const PaletteWishes wishes = WishesOf(more, style);
    for (const Rgba color : MakePalette(wishes, kOwnColors + static_cast<int>(wishes.fixed.size()))) {
      if (std::ranges::count(palette, color) == 0) palette.push_back(color);
    }
  }
  if (style.outline_color) style.outline_color = NearestColor(*style.outline_color, palette);
  for (const Region& region : more) ramps.push_back(RampOf(regions.emplace_back(region)));
  finder = RegionFinder(regions);
}

Ramp Paints::RampOf(const Region& region) const {
  Ramp ramp = IdealRamp(region, style.tones);
  if (region.pinned.empty()) ramp = FitRamp(ramp, style.tones, palette);
  for (Rgba& color : ramp) color = NearestColor(color, palette);
  return ramp;
}

int Paints::PinnedRegionOf(const Material& material) const {
  const auto found = std::ranges::find(regions, material.ramp, &Region::pinned);
  return material.ramp.empty() || found == regions.end() ? -1 : static_cast<int>(found - regions.begin());
}

PaletteWishes WishesOf(std::span<const Region> regions, const Style& style) {
  PaletteWishes wishes;
  wishes.Add(regions, style.tones);
  if (style.outline_color) wishes.fixed.push_back(*style.outline_color);
  return wishes;
}

}  // namespace kiln::pixel
