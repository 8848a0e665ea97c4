#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

// Where the view tips what is level, a slight tilt might undo that, so it is made to add to it.
glm::vec2 TiltOf(const LiveLayer& layer) {
  constexpr float kLeastRise = 0.25F;
  const glm::vec2 tilt = Polar(glm::radians(layer["tilt"]));
  const float tip = layer.view.TipOf(layer.At({0, tilt.x, 0}) - layer.origin);
  return tip != 0 && std::abs(tilt.y) < 2 * kLeastRise ? glm::vec2(tilt.x, std::copysign(kLeastRise, tip))
                                                       : tilt;
}

void DrawArc(const LiveLayer& layer, ShapeBuilder& shape) {
  const float span = glm::radians(layer["span"]);
  const float head = span * (0.5F - layer.progress);
  // The tail catches up as it wears away.
  const float length =
      span * std::min(layer.progress, layer["tail"]) * (1 - 0.7F * glm::smoothstep(0.4F, 1.0F, layer.Wear()));
  const float width = layer["width"] * (1 - 0.6F * layer.Wear() * layer.Wear());
  const glm::vec2 tilt = TiltOf(layer);
  shape.Patch(28, 6, [&](float u, float v) {
    const float thickness = width * std::pow(Hump(u * u), 0.8F);
    const glm::vec2 out = Polar(head + length * (1 - u), layer["radius"] - thickness * v);
    // A dark lip outside the hot edge sets it off by day.
    const float tone = v == 0 ? 2.6F : 4.4F * (v - 0.2F) + 2 * (1 - u) * (1 - u);
    return Point{layer.At({out.x, out.y * tilt}), tone, 1 - 0.55F * v * v};
  });
}

}  // namespace

ShapeKind Arc() {
  return {.summary = "A blade's swept trail. `progress` sweeps it.",
          .parameters = {Parameter::Length("radius", 1.6, "To its outer edge"),
                         Parameter::Length("width", 0.8, "At its widest"),
                         Parameter::Degrees(
                             "span", 180,
                             "The angle of the whole sweep, from right to left. A negative one sweeps back."),
                         Parameter::Degrees("tilt", 10,
                                            "The angle by which the swing leans from level. 90 chops down."),
                         Parameter::Share("tail", 0.9, "How much of the sweep shows at once")},
          .draw = DrawArc,
          .height = 1,
          .life = 0.4,
          .progress = {{{0, 0.45}, {0.15, 0.85}, {0.35, 1}}},
          .is_stroke = true};
}

}  // namespace kiln::shapes
