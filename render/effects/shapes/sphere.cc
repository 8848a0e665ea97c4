#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawSphere(const LiveLayer& layer, ShapeBuilder& shape) {
  const float radius = layer["radius"];
  const bool is_dome = layer.Is("dome");
  if (layer.layer.solid)
    return shape.Ball(is_dome ? layer.At({0, 0, -layer.origin.z / layer.size}) : layer.origin,
                      radius * layer.size, 1.5F);
  // A true sphere would be drawn out by the view. A dome's foot is the ground's circle.
  const float ground_scale = std::abs(layer.view.ground_scale());
  const float dome_height = std::hypot(ground_scale, layer.view.height_scale());
  const auto at = [&](glm::vec2 point) {
    if (is_dome) point.y *= point.y > 0 ? dome_height * (1.2F - 0.18F * point.y * point.y) : ground_scale;
    return layer.Facing(point * radius, radius * layer.size) -
           (is_dome ? kUp * layer.origin.z : glm::vec3(0));
  };
  constexpr std::array<glm::vec3, 5> kShells = {
      {{0, 2.9, 0.06}, {0.62, 2.9, 0.12}, {0.85, 2.2, 0.42}, {0.94, 1.2, 0.8}, {1, 0.3, 1}}};
  shape.Patch(36, 4, [&](float u, float v) {
    const glm::vec3 shell = kShells[std::lround(4 * v)];
    return Point{at(Polar(kTurn * u, shell.x)), shell.y, shell.z};
  });
  shape.Ribbon(6, kFlatTone, [&](float u) {
    return Knot{at(Polar(1.8F + 0.9F * u, 0.74F)) + layer.view.nearer() * radius,
                0.12F * radius * layer.size * Hump(u)};
  });
  const int bands = layer.Count("bands");
  for (int i = 0; i < bands; ++i) {
    const float risen = glm::fract((i + layer.Cycles(0.8F)) / bands);
    const float y = is_dome ? risen : 2 * risen - 1;
    const float half = std::sqrt(1 - y * y);
    shape.Ribbon(12, kFlatTone, [&](float u) {
      const glm::vec2 round = Polar(kPi * u, half);
      return Knot{at({round.x, y - 0.4F * round.y * half}) + layer.view.nearer() * radius, 0.06F * layer.size,
                  1, 0.8F * Hump(risen)};
    });
  }
}

}  // namespace

ShapeKind Sphere() {
  return {.summary = "A round bubble, clear in the middle and bright at the rim.",
          .parameters = {Parameter::Length("radius", 1.15, "The radius of the bubble"),
                         Parameter::Switch("dome", "Stands half of it on the ground"),
                         Parameter::Count("bands", 0, 0, 16, "Hoops that rise over it")},
          .draw = DrawSphere,
          .height = 0.9,
          .life = 1.2,
          .scale = {{{0, 0.4}, {0.12, 1.08}, {0.22, 1}}}};
}

}  // namespace kiln::shapes
