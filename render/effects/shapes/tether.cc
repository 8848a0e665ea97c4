#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawTether(const LiveLayer& layer, ShapeBuilder& shape) {
  const auto at = [&](float u) {
    const float sway = layer["wave"] * layer.Wave(2, 2 * u) - layer["sag"];
    return layer.Along(u * layer.progress, layer["length"]) + kUp * (layer.size * sway * Hump(u));
  };
  const float width = layer.Scaled("width") * layer.flat;
  shape.Ribbon(24, kRim, [&](float u) { return Knot{at(u), width, 1.2F}; });
  const int pulses = layer.Count("pulses");
  for (int i = 0; i < pulses; ++i) {
    const float along = glm::fract((i - layer.Cycles(layer["speed"] * pulses)) / pulses);
    const glm::vec3 middle = at(along) + 0.3F * layer.view.nearer();
    shape.Fan({middle, -0.8F}, 10, [&](int k) {
      return Point{
          middle + layer.view.FromScreen(Polar(kTurn * k / 10, 1.5F * width * std::sqrt(Hump(along)))), 3};
    });
  }
}

}  // namespace

ShapeKind Tether() {
  return {
      .summary = "A cord along a hop, with pulses that run back to the caster. `progress` throws it.",
      .parameters = {Parameter::Length("width", 0.13, "The width of the cord. It also scales the pulses."),
                     Parameter::Count("pulses", 3, 0, 64, "The number of bright beads that run along it"),
                     {"speed", 1.3, -20, 20, "Their trips in a second. Negative ones run outward."},
                     {"sag", 0.2, -10, 10, "How far its middle hangs down. A negative number arches it."},
                     Parameter::Length("wave", 0.12, "How far it ripples"),
                     Parameter::Length("length", 3, "Where it has no hop")},
      .draw = DrawTether,
      .at = Anchor::kHop,
      .height = 1.1,
      .life = 1.4};
}

}  // namespace kiln::shapes
