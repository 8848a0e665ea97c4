#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawTint(const LiveLayer& layer, ShapeBuilder& shape) {
  shape.TintMobile(layer.Count("tone"), layer["amount"]);
}

}  // namespace

ShapeKind Tint() {
  return {.summary =
              "No mesh: the character's own materials take a tone. `emission` makes it glow, `alpha` is its "
              "opacity, and `progress` fades all three in and out.",
          .parameters = {Parameter::Count("tone", 1, 0, 3, ""), Parameter::Share("amount", 0.65, ""),
                         Parameter::Switch("hold", "Keeps its pose, as if frozen")},
          .draw = DrawTint,
          .at = Anchor::kTarget,
          .emission = 0.25,
          .alpha = {},
          .progress = {{{0.8, 1}, {1, 0}}}};
}

}  // namespace kiln::shapes
