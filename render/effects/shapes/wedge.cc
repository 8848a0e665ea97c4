#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawWedge(const LiveLayer& layer, ShapeBuilder& shape) {
  const float span = glm::radians(layer["span"]);
  const float radius = layer["radius"];
  const auto at = [&](float round, float out) { return layer.Around(span * (round - 0.5F), radius * out); };
  const int pieces = 4 + static_cast<int>(std::abs(layer["span"]) / 9);
  shape.Patch(pieces, 1, [&](float u, float v) { return Point{at(u, v), 3, 0.5F * layer["fill"]}; });
  shape.Patch(pieces, 3, [&](float u, float v) {
    return Point{at(u, v * layer.progress), 3.9F - 2.7F * v * v, layer["fill"] * (0.3F + 0.9F * v)};
  });
  const float width = 0.08F * layer.size;
  shape.Line(pieces, width, 0, [&](float u) { return at(u, layer.progress); });
  shape.Line(pieces, width, 1, [&](float u) { return at(u, 1); });
  if (std::abs(layer["span"]) >= 360) return;
  for (const float side : {0.0F, 1.0F}) shape.Line(1, width, 1, [&](float u) { return at(side, u); });
}

}  // namespace

ShapeKind Wedge() {
  return {.summary =
              "A slice of a circle on the ground, for a cone-shaped attack or a warning of one. `progress` "
              "fills it.",
          .parameters = {Parameter::Length("radius", 3, "The distance from its point to its curved edge"),
                         Parameter::Degrees("span", 60,
                                            "The angle that it covers, centred on the forward direction"),
                         Parameter::Share("fill", 0.55, "Its opacity")},
          .draw = DrawWedge,
          .life = 0.9,
          .progress = {{{0, 0.1}, {0.6, 1}}}};
}

}  // namespace kiln::shapes
