#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawCloud(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  for (int i = 0; i < count; ++i) {
    const float out = std::sqrt((i + 0.3F) / count);
    const float phase = layer.Random(i, 0);
    // The puffs are stretched across the screen, and heaped in the middle.
    const glm::vec2 spot =
        Polar(kGoldenAngle * i, out * layer.Scaled("radius") * layer.flat) * glm::vec2(1, 0.5F);
    const glm::vec3 middle = layer.origin + 0.4F * kAlongView + FromScreen(spot) +
                             kUp * (layer.size * (0.3F * (1 - out) + 0.06F * layer.Wave(0.7F, phase)));
    const float radius = layer.Scaled("size") * layer.progress * (1.15F - 0.45F * out) *
                         (1 + 0.1F * layer.Wave(0.9F, 2 * phase));
    const auto at = [&](glm::vec2 point) {
      return Point{middle + FromScreen(radius * glm::vec2(1.15F * point.x, std::max(point.y, -0.7F))),
                   2.1F - 1.7F * point.y + 0.9F * glm::dot(point, point) - 0.5F, layer["opacity"]};
    };
    shape.Fan(at({0, 0}), 14, [&](int corner) { return at(Polar(kTurn * corner / 14)); });
  }
}

}  // namespace

ShapeKind Cloud() {
  return {
      .summary = "Puffs that hang in the air, lit on top, and can be seen through. `progress` swells them.",
      .parameters = {Parameter::Count("count", 9, 1, 200, ""), Parameter::Length("radius", 1.1, ""),
                     Parameter::Length("size", 0.55, "The radius of each"),
                     Parameter::Share("opacity", 0.55, "")},
      .draw = DrawCloud,
      .height = 1.1,
      .life = 1.6,
      .emission = 0.5};
}

}  // namespace kiln::shapes
