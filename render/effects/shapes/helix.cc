#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawHelix(const LiveLayer& layer, ShapeBuilder& shape) {
  const int strands = layer.Count("strands");
  const float turns = layer["turns"];
  const float tail = 0.85F * layer.progress * glm::smoothstep(0.4F, 1.0F, layer.Wear());
  for (int strand = 0; strand < strands; ++strand) {
    shape.Ribbon(8 + static_cast<int>(18 * std::abs(turns)), 3.5F, [&](float u) {
      const float up = glm::mix(tail, layer.progress, u);
      const float angle = kTurn * (turns * up + 1.0F * strand / strands + layer.Cycles(1));
      return Knot{layer.Around(angle, glm::mix(layer["radius"], layer["radius"] * layer["taper"], up),
                               layer["height"] * up),
                  layer.Scaled("width") * std::sqrt(Hump(u * u)), 1.8F - 2.6F * u};
    });
  }
}

}  // namespace

ShapeKind Helix() {
  return {.summary = "Strands that wind up about a body. `progress` raises their heads.",
          .parameters = {Parameter::Count("strands", 2, 1, 16, "The number of strands"),
                         Parameter::Length("radius", 0.7, "The radius at the bottom"),
                         Parameter::Length("height", 2.1, "How high the strands climb"),
                         {"turns", 1.5, -16, 16,
                          "How many times each strand winds round. A negative number winds the other way."},
                         Parameter::Length("width", 0.26, "The width of each strand at its widest"),
                         {"taper", 0.8, 0, 10, "The radius at the top, against the bottom's"}},
          .draw = DrawHelix,
          .progress = {{{0, 0.15}, {0.45, 0.9}, {1, 1}}}};
}

}  // namespace kiln::shapes
