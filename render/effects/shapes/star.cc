#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawStar(const LiveLayer& layer, ShapeBuilder& shape) {
  const int points = layer.Count("points");
  const float radius = layer["radius"];
  shape.Fan({layer.Facing({0, 0}), -1}, 2 * points, [&](int i) {
    const float short_one = points >= 6 && i % 4 == 2 ? 0.66F : 1;
    const float reach = i % 2 == 1 ? layer["inner"] : short_one * (1 - layer["ragged"] * layer.Random(i, 0));
    const glm::vec2 out = Polar(kPi / 2 + glm::radians(layer["angle"]) + kPi * i / points, radius * reach);
    return Point{layer.Facing(out), i % 2 == 1 ? 2.7F : kRim};
  });
}

}  // namespace

ShapeKind Star() {
  return {.summary = "A pointed burst that faces the camera.",
          .parameters = {Parameter::Length("radius", 1, "To its longest point"),
                         Parameter::Count("points", 8, 3, 64, "The number of points"),
                         Parameter::Share("inner", 0.3, "Of the radius, between the points"),
                         Parameter::Share("ragged", 0.25, "How much the points differ"),
                         Parameter::Degrees("angle", 0, "The angle by which it is turned on the screen")},
          .draw = DrawStar,
          .height = 1,
          .life = 0.3,
          .scale = {{{0, 0.6}, {0.2, 1.1}, {0.6, 0.85}, {1, 0.2}}}};
}

}  // namespace kiln::shapes
