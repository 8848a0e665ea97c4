#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawLoop(const LiveLayer& /*layer*/, ShapeBuilder& /*shape*/) {}

}  // namespace

ShapeKind Loop() {
  return {.name = "loop",
          .summary = "No mesh: a marker that carries `repeat`, which is 1 unless given.",
          .parameters = {},
          .draw = DrawLoop,
          .life = 0.001};
}

}  // namespace kiln::shapes
