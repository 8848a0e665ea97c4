#include "render/sheets/showcase_layout.h"

#include <glm/common.hpp>

#include <cmath>

#include "render/core/projection.h"

namespace kiln {
namespace {

constexpr Rect kFigure = {-16, -46, 32, 52};

// Returns what a sheet may cover around its anchor, whichever way it faces.
Rect ReachOf(const SheetOptions& options) {
  if (options.rows == 1) return Rect::At(-options.anchor, options.size);
  const glm::ivec2 far = glm::max(options.anchor, options.size - options.anchor);
  return Rect().Grown(std::max(far.x, far.y));
}

}  // namespace

ShowcaseLayout LayOutShowcase(std::span<const SheetOptions* const> group) {
  const SheetOptions& first = *group.front();
  const Mount default_mount = first.plane == Plane::kGround ? Mount::kGround
                              : first.rows == 2             ? Mount::kHand
                                                            : Mount::kBody;
  ShowcaseLayout layout{.mount = first.mount.value_or(default_mount), .bounds = ReachOf(first)};
  Rect& bounds = layout.bounds;
  for (const SheetOptions* options : group) bounds = Union(bounds, ReachOf(*options));
  bounds.y -= static_cast<int>(std::lround(HeightOf(layout.mount) * Projection().px_per_unit));
  if (layout.mount == Mount::kHand) bounds = bounds.Grown(ShowcaseLayout::kCircuitSide * 5 / 4);
  // The figure stands aside, where it gives the scale and hides nothing.
  if (layout.mount == Mount::kHand || layout.mount == Mount::kGround)
    layout.figure.x = bounds.x - kFigure.right() - 4;
  bounds = Union(bounds, kFigure.Moved(layout.figure));
  return layout;
}

}  // namespace kiln
