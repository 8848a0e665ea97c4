#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawDisc(const LiveLayer& layer, ShapeBuilder& shape) {
  const float hole = layer["hole"];
  shape.Patch(28, 1, [&](float u, float v) {
    return Point{layer.Facing(Polar(kTurn * u, layer["radius"] * glm::mix(hole, 1.0F, v)), 1.3F),
                 glm::mix(hole > 0 ? 0.3F : -2, 3.6F, v)};
  });
}

}  // namespace

ShapeKind Disc() {
  return {.summary = "A round flash that faces the camera.",
          .parameters = {Parameter::Length("radius", 0.7, "The distance from its centre to its outer edge"),
                         Parameter::Share("hole", 0, "Of the radius, to make a hoop")},
          .draw = DrawDisc,
          .height = 1,
          .life = 0.25,
          .scale = {{{0, 0.6}, {0.3, 1}, {1, 1.15}}},
          .alpha = {{{0, 1}, {0.4, 0.9}, {1, 0}}}};
}

}  // namespace kiln::shapes
