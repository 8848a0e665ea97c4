#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawTint(const LiveLayer& layer, ShapeBuilder& shape) {
  shape.TintMobile(layer.Count("tone"), layer["amount"]);
}

}  // namespace

ShapeKind Tint() {
  return {.summary =
              "A tone that colours the character's own materials. `emission` makes it glow, `alpha` is its "
              "opacity, and `progress` fades all three in and out.",
          .parameters = {Parameter::Count(
                             "tone", 1, 0, 3,
                             "Which of the palette's tones to use, from 0 (the core) to 3 (the rim)"),
                         Parameter::Share("amount", 0.65, "How strongly the tone colours the character"),
                         Parameter::Switch("hold", "Keeps its pose, as if frozen")},
          .draw = DrawTint,
          .at = Anchor::kTarget,
          .emission = 0.25,
          .alpha = {},
          .progress = {{{0.8, 1}, {1, 0}}}};
}

}  // namespace kiln::shapes
