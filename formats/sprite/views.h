#pragma once

#include <array>
#include <optional>

#include "render/core/projection.h"

namespace kiln {

// The views that have names, in the order of kViewNames. Any other is an orthographic view at its own angles.
enum class NamedView { kOblique, kDimetric, kIsometric, kSide, kTopDown };
inline constexpr std::array kViewNames = {"oblique", "dimetric", "isometric", "side", "top-down"};

// Returns a named view, with either of its angles replaced. An oblique view that is given a pitch is oblique
// no longer. Angles are rounded to the four decimals that sprite.json keeps.
Projection ProjectionOf(NamedView view, int tile_px, std::optional<double> pitch, std::optional<double> yaw);

}  // namespace kiln
