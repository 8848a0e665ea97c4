#include "formats/sprite/views.h"

#include <cmath>

#include "base/numbers.h"

namespace kiln {

Projection ProjectionOf(NamedView view, int tile_px, std::optional<double> pitch, std::optional<double> yaw) {
  constexpr std::array<double, kViewNames.size()> kPitches = {45, 30, Projection::kIsometricPitch, 0, 90};
  const double turn = yaw                        ? Rounded(std::remainder(*yaw, 360), 4) + 0.0
                      : view >= NamedView::kSide ? 0
                                                 : Projection::kDiagonalYaw;
  if (view == NamedView::kOblique && !pitch) return Projection::Oblique(tile_px, turn);
  return Projection::Orthographic(tile_px, pitch ? Rounded(*pitch, 4) : kPitches[static_cast<int>(view)],
                                  turn);
}

}  // namespace kiln
