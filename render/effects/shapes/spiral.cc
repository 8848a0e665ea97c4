#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawSpiral(const LiveLayer& layer, ShapeBuilder& shape) {
  const int arms = layer.Count("arms");
  const float turns = layer["turns"];
  for (int arm = 0; arm < arms; ++arm) {
    shape.Ribbon(10 + static_cast<int>(24 * std::abs(turns)), kRim, [&](float u) {
      const float out = u * layer.progress;
      const float angle = kTurn * (1.0F * arm / arms + layer.Cycles(layer["speed"]) - turns * out);
      return Knot{layer.Around(angle, layer["radius"] * (0.08F + 0.92F * out)),
                  layer.Scaled("width") * std::sqrt(Hump(u * u)), 2.8F * u - 0.6F, 1 - 0.3F * u};
    });
  }
}

}  // namespace

ShapeKind Spiral() {
  return {.summary = "A vortex on the ground. `progress` unwinds it.",
          .parameters = {Parameter::Count("arms", 3, 1, 16, "The number of arms"),
                         Parameter::Length("radius", 1.7, "How far from the centre the arms reach"),
                         {"turns", 0.8, -8, 8, "Of each arm"},
                         Parameter::Length("width", 0.3, "The width of each arm at its widest"),
                         {"speed", 1, -20, 20, "Turns in a second"}},
          .draw = DrawSpiral,
          .life = 1.4};
}

}  // namespace kiln::shapes
