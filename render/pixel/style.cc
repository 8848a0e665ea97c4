#include "render/pixel/style.h"

#include <algorithm>

namespace kiln::pixel {

Paints::Paints(std::vector<Region> model_regions, const Style& chosen_style, std::vector<Rgba> given_palette)
    : style(chosen_style), palette(std::move(given_palette)), regions(std::move(model_regions)) {
  if (palette.empty()) {
    constexpr int kOwnColors = 32;
    const PaletteWishes wishes = WishesOf(regions, style);
    palette = MakePalette(wishes, kOwnColors + static_cast<int>(wishes.fixed.size()));
  }
  if (style.outline_color) style.outline_color = NearestColor(*style.outline_color, palette);
  for (const Region& region : regions) {
    Ramp& ramp = ramps.emplace_back(IdealRamp(region, style.tones));
    if (region.pinned.empty()) ramp = FitRamp(ramp, style.tones, palette);
    for (Rgba& color : ramp) color = NearestColor(color, palette);
  }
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
