#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawRock(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  const float tumble = kTurn * layer.Cycles(layer["tumble"]);
  if (count == 1)
    return shape.Boulder(layer.origin, RandomRotation(layer, 0, tumble) * layer.Scaled("radius"), 0, 1.8F);
  for (int i = 0; i < count; ++i) {
    const float radius = layer.Scaled("radius") * layer.Random(i, 0, 0.5F, 0.9F);
    const float angle = glm::radians(layer["span"]) * ((i + layer.Random(i, 1, 0.2F, 0.8F)) / count - 0.5F);
    glm::vec3 middle = layer.Around(angle, layer["reach"] * layer.Random(i, 2, 0.7F, 1) * layer.progress);
    // It hops lower as it slows.
    middle.z = 0.8F * radius + layer.origin.z * (1 - layer.progress) *
                                   std::abs(std::cos(layer.Random(i, 3, 6, 10) * layer.progress));
    shape.Boulder(middle, RandomRotation(layer, i, layer["tumble"] * 8 * layer.progress) * radius, i,
                  layer.Random(i, 4, 1.2F, 2.4F));
  }
}

}  // namespace

ShapeKind Rock() {
  return {
      .summary = "A tumbling boulder, or several that roll out as `progress` grows.",
      .parameters = {Parameter::Length(
                         "radius", 0.6,
                         "The radius of a single boulder. If there are several, each has 0.5 to 0.9 of it."),
                     Parameter::Count("count", 1, 1, 200, "The number of boulders"),
                     {"tumble", 1, -20, 20,
                      "Turns in a second, for a single boulder. It also scales the spin of several."},
                     Parameter::Length("reach", 2.5, "How far several roll"),
                     Parameter::Degrees("span", 360,
                                        "The angle that several fan over, centred on the forward direction")},
      .draw = DrawRock,
      .height = 1,
      .solid = true,
      .emission = 0,
      .alpha = {{{0.9, 1}, {1, 0.4}}},
      .progress = {{{0, 0.1}, {0.3, 0.6}, {0.6, 0.88}, {1, 1}}}};
}

}  // namespace kiln::shapes
