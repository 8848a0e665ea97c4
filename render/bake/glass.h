// A texel holds one surface, so glass shows what of the model lies behind it, and itself only if none does.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "render/bake/subsamples.h"
#include "render/geometry/surface.h"

namespace kiln {

// A surface that stops less than this share of the light is glass. That includes an alpha of 128 in 255.
inline constexpr float kGlassOpacity = 0.51F;
// A blended surface with a lower alpha is not there at all.
inline constexpr float kFaintestAlpha = 0.015F;

// How light passes through one part.
struct Glazing {
  // If set, the part has holes where its alpha is lower.
  std::optional<float> cutoff;
  // Whether any of what remains may be glass.
  bool has_glass = false;
  // Whether alpha makes it glass, as transmission always does.
  bool by_alpha = false;
};

// Returns the glazing of each part. A blended part is glass where it is faint, unless it is unlit or fades
// away altogether somewhere, as leaves, hair and soft shadows do. Those are cut out, if any of them remains.
std::vector<Glazing> FindGlazing(const Surface& surface);

// The share of red, green and blue light that passes all the glass on a ray, out of 65535.
using GlassFilter = std::array<uint16_t, 4>;

// Lays a drawing of the glass over one of the solid surfaces in the same window.
void OverlayGlass(const Subsamples& glass, std::span<const GlassFilter> filters, Subsamples& solid);

}  // namespace kiln
