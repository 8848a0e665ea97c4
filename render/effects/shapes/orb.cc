#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawOrb(const LiveLayer& layer, ShapeBuilder& shape) {
  const float radius = layer.Scaled("radius");
  const glm::vec3 middle = layer.origin + 0.5F * layer.view.nearer();
  const glm::vec3 aside(-layer.heading.y, layer.heading.x, 0);
  if (layer.Is("fiery")) {
    const glm::vec3 nose = middle + layer.heading * radius - 0.3F * layer.view.nearer();
    shape.Flame(nose, nose - layer.heading * (layer.Scaled("tail") + 2 * radius), 2.3F * radius, 0);
  } else if (layer.Is("tail")) {
    shape.Ribbon(8, kRim, [&](float u) {
      const glm::vec3 wag = aside * (0.3F * radius * u * layer.Wave(7, -u));
      return Knot{middle - layer.heading * (layer.Scaled("tail") * u) + wag - 0.3F * layer.view.nearer(),
                  1.9F * radius * (1 - u), 0.7F + 2.6F * u, 1 - 0.4F * u};
    });
  }
  constexpr int kCorners = 20;
  shape.Fan({middle + layer.heading * (0.2F * radius), -1.2F}, kCorners, [&](int i) {
    const float round = 1.0F * i / kCorners;
    const float wobble =
        layer["wobble"] * (0.6F * layer.Wave(5, 3 * round) + 0.4F * layer.Wave(-7, 5 * round));
    return Point{middle + layer.view.FromScreen(
                              Polar(kTurn * round, radius * (layer.Is("fiery") ? 0.8F : 1) * (1 + wobble))),
                 layer.Is("fiery") ? 1.9F : 3.6F};
  });
}

}  // namespace

ShapeKind Orb() {
  return {
      .summary = "A projectile's head: banded discs with a wobbling rim and a tail. Give it `travel`.",
      .parameters = {Parameter::Length("radius", 0.32, "The radius of the head"),
                     Parameter::Length("tail", 1.2, "Its length"),
                     Parameter::Share("wobble", 0.14, "How far its rim ripples, as a share of the radius"),
                     Parameter::Switch("fiery", "Makes its tail a torn flame")},
      .draw = DrawOrb,
      .height = 1.1,
      .life = 0.45,
      .scale = {{{0, 0.6}, {0.15, 1}}},
      .alpha = {}};
}

}  // namespace kiln::shapes
