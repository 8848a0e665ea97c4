#include "render/effects/shape_builder.h"

namespace kiln::shapes {

ShapeKind Loop() {
  return {.summary = "A marker that draws nothing and carries `repeat`, which is 1 unless given.",
          .parameters = {},
          .draw = [](const LiveLayer& /*layer*/, ShapeBuilder& /*shape*/) {},
          .life = 0.001};
}

}  // namespace kiln::shapes
