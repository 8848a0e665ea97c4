// Ramps of tones, and the palettes that they are drawn from.
#pragma once

#include <span>
#include <vector>

#include "render/pixel/regions.h"

namespace kiln::pixel {

inline constexpr int kMaxPaletteColors = 256;
inline constexpr int kMostBands = 8;

// Numbers a ramp's tones from dark to light: that of its lines, its bands, and the glint on metal.
struct Tones {
  static constexpr int kLine = 0;
  static constexpr int kDarkest = 1;

  // The band that has the region's own colour.
  int base() const { return bands / 2 + 1; }
  int lightest() const { return bands; }
  int glint() const { return bands + 1; }
  // Light and shade are measured in steps: a lit side is 1 and a shaded one -1. This is the bands in a step.
  float per_step() const { return bands > 4 ? static_cast<float>(bands) / 4 : 1; }

  int bands = 4;
};

// The difference of lightness that a step makes, in Oklab.
inline constexpr float kStepLightness = 0.12F;

// It has a colour for each of the Tones.
using Ramp = std::vector<Rgba>;

// Returns the ramp that a region would have if any colour were allowed. It cools in shadow and warms in
// light.
Ramp IdealRamp(const Region& region, Tones tones);

// Returns the colours of the palette that come nearest to a ramp as a whole. Fitting each tone apart would
// let the hue jump from one to the next.
Ramp FitRamp(const Ramp& ideal, Tones tones, std::span<const Rgba> palette);

Rgba NearestColor(Rgba color, std::span<const Rgba> palette);

// The colours that some sprites would like to have.
struct PaletteWishes {
  void Add(std::span<const Region> regions, Tones tones);

  std::vector<Swatch> swatches;
  // The colours that the user chose, which a palette has exactly.
  std::vector<Rgba> fixed;
};

// Returns at most `most` colours, unless more than that are fixed. They are sorted by hue and lightness.
std::vector<Rgba> MakePalette(const PaletteWishes& wishes, int most);

}  // namespace kiln::pixel
