#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawSigil(const LiveLayer& layer, ShapeBuilder& shape) {
  const float turn = kTurn * layer.Cycles(layer["speed"]);
  const glm::vec2 ahead = layer.view.ToGround({layer.facing, 0});
  const auto at = [&](glm::vec2 point) {
    point = Turned(point, Polar(turn)) * layer["radius"];
    // An upright sigil is only half turned to the facing, or it would often be seen edge on.
    return layer.Is("upright")
               ? layer.Facing(point - 0.5F * ahead * glm::dot(point, ahead) + glm::vec2(0, layer["radius"]),
                              0.5F + layer.Scaled("radius"))
               : layer.At({point, 0});
  };
  const float width = layer.Scaled("width");
  const auto stroke = [&](glm::vec2 from, glm::vec2 to, float tone) {
    shape.Line(1, width, tone, [&](float u) { return at(glm::mix(from, to, u * layer.progress)); });
  };
  shape.Fan({at({0, 0}), 3, 0.4F * layer.progress}, 32, [&](int i) {
    return Point{at(Polar(kTurn * i / 32)), 3, 0.55F * layer.progress};
  });
  shape.Line(40, 1.5F * width, 1, [&](float u) { return at(Polar(kTurn * u * layer.progress)); });
  shape.Line(32, width, 2, [&](float u) { return at(Polar(-kTurn * u * layer.progress, 0.7F)); });
  const int points = layer.Count("points");
  for (int i = 0; i < points; ++i)
    stroke(Polar(kTurn * i / points, 0.7F),
           Polar(kTurn * (i + (points > 4 ? (points - 1) / 2 : 1)) / points, 0.7F), 0);
  const int runes = layer.Count("runes");
  for (int i = 0; i < runes; ++i) {
    const float angle = kTurn * i / runes;
    stroke(Polar(angle, 0.77F), Polar(angle, 0.92F), 0);
    stroke(Polar(angle, layer.Random(i, 0, 0.77F, 0.92F)),
           Polar(angle + 0.16F, layer.Random(i, 1, 0.77F, 0.92F)), 1);
  }
}

}  // namespace

ShapeKind Sigil() {
  return {.summary = "A circle of runes, on the ground or upright. `progress` writes it.",
          .parameters = {Parameter::Length("radius", 1.3, "The radius of its outer circle"),
                         Parameter::Switch("upright",
                                           "Stands it up like a portal, instead of laying it on the ground"),
                         Parameter::Count("points", 5, 0, 32, "Of its star"),
                         Parameter::Count("runes", 10, 0, 64, "The number of marks around its rim"),
                         Parameter::Length("width", 0.055, "Of its lines"),
                         {"speed", 0, -20, 20, "Turns in a second, in its own plane"}},
          .draw = DrawSigil,
          .life = 1.4};
}

}  // namespace kiln::shapes
