#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawSwirl(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  for (int i = 0; i < count; ++i) {
    const float gone = glm::fract(layer.Cycles(layer["speed"]) + 1.0F * i / count);
    const auto at = [&](float share) {
      const float angle = kGoldenAngle * i + kTurn * layer["turns"] * share;
      const float radius = layer["radius"] * layer.Random(i, 0, 0.75F, 1.15F);
      return layer.Is("inward") ? layer.Around(angle, radius * (1 - share * share),
                                               layer["height"] * glm::mix(layer.Random(i, 1), 0.5F, share))
                                : layer.Around(angle, radius, layer["height"] * share);
    };
    const float size = layer.Scaled("size") * std::sqrt(Hump(gone));
    const float tone = layer.Random(i, 2, 0, 2.2F);
    if (layer.Is("leaf")) {
      const glm::vec2 stem = Polar(8 * gone + i, 1.7F * size);
      const auto point = [&](glm::vec2 offset, float darker) {
        return Point{at(gone) + layer.view.FromScreen(Turned(offset, stem)), tone + darker};
      };
      shape.Polygon({point({-1, 0}, 0.8F), point({-0.1F, 0.55F}, 0), point({1, 0}, 0.8F),
                     point({-0.1F, -0.55F}, 1.8F)});
    } else {
      shape.Ribbon(4, 2.9F, [&](float u) {
        return Knot{at(gone - 0.13F * (1 - u)), 1.3F * size * Hump(u * u), 0.5F * tone + 2 - 3 * u};
      });
    }
  }
}

}  // namespace

ShapeKind Swirl() {
  return {
      .summary = "Wisps or leaves that spiral upward or inward.",
      .parameters = {Parameter::Count("count", 14, 1, 2000, "The number of wisps or leaves"),
                     Parameter::Length("radius", 0.8, "Roughly how far from the centre they start"),
                     Parameter::Length(
                         "height", 2.1,
                         "How high they climb. With `inward`, they meet at half of this height."),
                     Parameter::Length("size", 0.17, "The size of each wisp or leaf"),
                     {"turns", 0.9, -16, 16, "On the way"},
                     {"speed", 0.9, -20, 20, "Trips in a second"},
                     Parameter::Switch("leaf", "Draws tumbling leaves in place of wisps"),
                     Parameter::Switch("inward", "Makes them spiral in to the centre instead of climbing")},
      .draw = DrawSwirl,
      .life = 1.4,
      .alpha = {{{0, 0.3}, {0.1, 1}, {0.8, 1}, {1, 0}}}};
}

}  // namespace kiln::shapes
