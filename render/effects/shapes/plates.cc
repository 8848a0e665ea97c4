#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawPlates(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  const float size = layer.Scaled("size") * (layer.layer.solid ? layer.alpha : 1);
  // The outline of a heater shield.
  constexpr std::array<glm::vec2, 6> kOutline = {
      {{0, -0.62}, {0.4, -0.15}, {0.42, 0.42}, {0, 0.55}, {-0.42, 0.42}, {-0.4, -0.15}}};
  for (int i = 0; i < count; ++i) {
    // One cycle moves each plate to the next one's place, which lets a short loop turn slowly.
    const float round = (i + layer.Cycles(layer["speed"] * count)) / count;
    const float radius = layer["radius"] * (1.8F - 0.8F * layer.progress);
    const glm::vec3 middle = layer.Around(kTurn * round, radius, 0.08F * std::sin(2 * kTurn * round));
    const glm::vec3 out = (layer.Around(kTurn * round, 1) - layer.origin) / layer.size;
    const glm::vec3 aside(-out.y, out.x, 0);
    shape.Fan({middle + out * (0.25F * size), 0.3F}, 6, [&](int k) {
      return Point{middle + (aside * kOutline[k].x + (layer.Upright() - 0.35F * out) * kOutline[k].y) * size,
                   3.2F};
    });
  }
}

}  // namespace

ShapeKind Plates() {
  return {.summary = "Plates that circle a body. `progress` draws them in.",
          .parameters = {Parameter::Count("count", 5, 1, 64, "The number of plates"),
                         Parameter::Length("radius", 0.75, "Of their circle"),
                         Parameter::Length("size", 0.6, "Of each"),
                         {"speed", 0.5, -20, 20, "Turns in a second"}},
          .draw = DrawPlates,
          .height = 1,
          .life = 1.5,
          .emission = 1};
}

}  // namespace kiln::shapes
