#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawRays(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  const float span = glm::radians(layer["span"]);
  for (int i = 0; i < count; ++i) {
    const float angle = span * ((i + layer.Random(i, 0, 0.35F, 0.65F)) / count - 0.5F);
    const float reach =
        layer.progress * (i % 2 == 0 ? 1 : 0.65F) * (0.9F + 0.1F * layer.Wave(3, layer.Random(i, 1)));
    const float inner = layer["inner"];
    shape.Ribbon(4, 3.3F, [&](float u) {
      const float width = layer.Scaled("width") * std::min(0.3F + 2.8F * u, (1 - u) / 0.75F);
      return Knot{layer.Around(angle, glm::mix(inner, layer["radius"], reach * u)), width, 2.5F * u - 0.5F,
                  1 - 0.4F * u};
    });
  }
}

}  // namespace

ShapeKind Rays() {
  return {.summary = "Rays of light on the ground. `progress` lengthens them.",
          .parameters = {Parameter::Count("count", 12, 1, 200, "The number of rays"),
                         Parameter::Length("radius", 2.2, "How far from the centre the longest rays reach"),
                         Parameter::Length("inner", 0.3, "Where they start"),
                         Parameter::Length("width", 0.26, "The width of each ray at its widest"),
                         Parameter::Degrees(
                             "span", 360, "The angle that they fan over, centred on the forward direction")},
          .draw = DrawRays,
          .life = 0.8};
}

}  // namespace kiln::shapes
