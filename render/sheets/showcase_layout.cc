#include "render/sheets/showcase_layout.h"

#include <glm/common.hpp>

#include <cmath>

namespace kiln {
namespace {

// Returns what a figure covers around its feet.
Rect FigureIn(const Projection& projection) {
  const auto half = static_cast<int>(std::lround(0.7 * projection.Scale()));
  const auto top = std::max(static_cast<int>(std::lround(2.03 * projection.px_per_unit)), half);
  return {-half, -top, 2 * half, top + 3 * half / 8};
}

// Returns what a sheet may cover around its anchor, whichever way it faces.
Rect ReachOf(const SheetOptions& options) {
  if (!options.turns()) return Rect::At(-options.anchor, options.size);
  const glm::ivec2 far = glm::max(options.anchor, options.size - options.anchor);
  return Rect().Grown(std::max(far.x, far.y));
}

}  // namespace

ShowcaseLayout LayOutShowcase(std::span<const SheetOptions* const> group, const Projection& projection) {
  const Rect figure = FigureIn(projection);
  const SheetOptions& first = *group.front();
  const Mount default_mount = first.plane == Plane::kGround ? Mount::kGround
                              : first.turns()               ? Mount::kHand
                                                            : Mount::kBody;
  ShowcaseLayout layout{.mount = first.mount.value_or(default_mount), .bounds = ReachOf(first)};
  Rect& bounds = layout.bounds;
  for (const SheetOptions* options : group) bounds = Union(bounds, ReachOf(*options));
  bounds.y -= static_cast<int>(std::lround(HeightOf(layout.mount) * projection.px_per_unit));
  if (layout.mount == Mount::kHand) bounds = bounds.Grown(ShowcaseLayout::kCircuitSide * 5 / 4);
  // The figure stands aside, where it gives the scale and hides nothing.
  if (layout.mount == Mount::kHand || layout.mount == Mount::kGround)
    layout.figure.x = bounds.x - figure.right() - 4;
  bounds = Union(bounds, figure.Moved(layout.figure));
  return layout;
}

}  // namespace kiln
