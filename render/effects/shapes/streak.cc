#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawArrow(const LiveLayer& layer, const glm::vec3& tip, const glm::vec3& behind, ShapeBuilder& shape) {
  const float size = layer.size;
  const glm::vec2 run = layer.view.ToScreen(behind - tip);
  const glm::vec2 back = Polar(std::atan2(run.y, run.x));
  const auto at = [&](float along, float aside) {
    return tip + layer.view.FromScreen(size * Turned({along, aside}, back)) + 0.2F * layer.view.nearer();
  };
  shape.Line(1, 0.08F * size, 2.5F, [&](float u) { return at(0.2F + 0.8F * u, 0); });
  shape.Polygon({{at(0, 0)}, {at(0.3F, 0.13F)}, {at(0.3F, -0.13F)}});
  shape.Polygon({{at(0.7F, 0), 1}, {at(1.05F, 0.14F), 1}, {at(1.05F, -0.14F), 1}});
}

void DrawStreak(const LiveLayer& layer, ShapeBuilder& shape) {
  const auto along = [&](float share) { return layer.Along(share, layer["reach"]); };
  const float way = std::max(glm::distance(along(0), along(1)), 1e-3F);
  const float tail = std::max(layer.progress - layer.Scaled("length") / way, 0.0F);
  shape.Ribbon(12, kRim, [&](float u) {
    return Knot{along(glm::mix(tail, layer.progress, u)),
                layer.Scaled("width") * layer.flat * std::sqrt(Hump(u * u * u)), 2.6F - 3.6F * u,
                0.4F + 0.6F * u};
  });
  if (layer.Is("arrow")) DrawArrow(layer, along(layer.progress), along(layer.progress - 0.02F), shape);
}

}  // namespace

ShapeKind Streak() {
  return {.summary = "A projectile or a trail along a hop. `progress` moves its head, and `arc` lobs it.",
          .parameters = {Parameter::Length("length", 1.8, "Its length from head to tail"),
                         Parameter::Length("width", 0.3, "Its width at its widest"),
                         Parameter::Length("reach", 4, "How far forward it goes, where it has no hop"),
                         Parameter::Switch("arrow", "Adds an arrow, with a head, a shaft and feathers")},
          .draw = DrawStreak,
          .at = Anchor::kHop,
          .height = 1.1,
          .life = 0.45,
          .alpha = {{{0.9, 1}, {1, 0.5}}},
          .progress = {{{0, 0.1}, {1, 1}}},
          .is_stroke = true};
}

}  // namespace kiln::shapes
