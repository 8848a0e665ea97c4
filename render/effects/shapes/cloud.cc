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
    const glm::vec3 middle =
        layer.view.Beside(layer.origin, spot) +
        layer.Upright() * (layer.size * (0.3F * (1 - out) + 0.06F * layer.Wave(0.7F, phase)));
    const float radius = layer.Scaled("size") * layer.progress * (1.15F - 0.45F * out);
    // Each puff swells and wears in its own time, which keeps the outline moving.
    const float worn = 0.3F + 0.25F * layer.Wave(0.7F, 2 * phase);
    shape.Billow(middle, 1.1F * radius, 2 - 1.6F * spot.y / layer.size, layer["opacity"], worn, i);
  }
}

}  // namespace

ShapeKind Cloud() {
  return {
      .summary = "Puffs that hang in the air, lit on top, and can be seen through. `progress` swells them.",
      .parameters = {Parameter::Count("count", 9, 1, 200, "The number of puffs"),
                     Parameter::Length("radius", 1.1, "How far the puffs spread to each side"),
                     Parameter::Length("size", 0.55, "The radius of each"),
                     Parameter::Share("opacity", 0.55, "The opacity of each puff")},
      .draw = DrawCloud,
      .height = 1.1,
      .life = 1.6,
      .emission = 0.5};
}

}  // namespace kiln::shapes
