#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawStrip(const LiveLayer& layer, ShapeBuilder& shape) {
  constexpr int kPieces = 16;
  const float width = layer.Scaled("width") * layer.flat;
  const float jag = layer["jag"];
  const auto at = [&](float along, float aside) {
    return layer.Along(along, layer["length"]) + layer.Tipped({Turned({0, aside * width}, layer.spun), 0});
  };
  if (jag > 0) {
    return shape.Ribbon(kPieces, 5.5F, [&](float u) {
      const auto knot = static_cast<int>(std::lround(u * kPieces));
      return Knot{at(u * layer.progress, 0.5F * jag * layer.Random(knot, 0, -1, 1)),
                  width * std::sqrt(Hump(u)) * (1 - 0.6F * jag * layer.Random(knot, 1)), 0.2F};
    });
  }
  shape.Patch(1, 1, [&](float u, float v) {
    return Point{at(u * layer.progress, v - 0.5F), 3.6F - 1.5F * u, layer["fill"]};
  });
  for (const float side : {-0.5F, 0.5F})
    shape.Line(1, 0.08F * layer.size, 1, [&](float u) { return at(u * layer.progress, side); });
  const int chevrons = layer.Count("chevrons");
  for (int i = 0; i < chevrons; ++i) {
    const float along = glm::fract(1.0F * i / chevrons + layer.Cycles(2) / chevrons);
    shape.Ribbon(2, kFlatTone, [&](float u) {
      return Knot{at(along * layer.progress, 0.7F * (u - 0.5F)) -
                      glm::vec3(layer.spun, 0) * (0.6F * width * std::abs(u - 0.5F)),
                  0.11F * layer.size, 0, Saturate(3 * Hump(along))};
    });
  }
}

}  // namespace

ShapeKind Strip() {
  return {.summary =
              "A band on the ground, along a hop or forward: a lane, or a fissure. `progress` lengthens it.",
          .parameters = {Parameter::Length("length", 4, "Where it has no hop"),
                         Parameter::Length("width", 0.8, "The width of the band"),
                         Parameter::Share("jag", 0, "Above 0, it is a ragged fissure"),
                         Parameter::Share("fill", 0.5, "A lane's opacity"),
                         Parameter::Count("chevrons", 4, 0, 64,
                                          "The number of V-shaped marks that run along a lane")},
          .draw = DrawStrip,
          .life = 0.9};
}

}  // namespace kiln::shapes
