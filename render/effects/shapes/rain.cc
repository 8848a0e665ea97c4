#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawRain(const LiveLayer& layer, ShapeBuilder& shape) {
  const bool flakes = layer.Is("flakes");
  const float size = layer.Scaled("size");
  const glm::vec3 slope = layer.At({-layer["slant"] * layer["height"], 0, layer["height"]}) - layer.origin;
  const float rate = layer["speed"] * (flakes ? 0.25F : 1) / std::max(layer["height"], 0.1F);
  const int count = layer.Count("count");
  for (int i = 0; i < count; ++i) {
    // A drop lands when this reaches 1, and then splashes.
    const float fallen = 1.25F * glm::fract(layer.Cycles(rate) + layer.Random(i, 0));
    const glm::vec3 landing = layer.Around(kGoldenAngle * i, layer["radius"] * std::sqrt((i + 0.5F) / count));
    const glm::vec3 head = landing + slope * std::max(1 - fallen, 0.0F);
    if (flakes) {
      const glm::vec3 middle =
          head + layer.view.FromScreen({0.15F * layer.size * std::sin(9 * std::min(fallen, 1.0F) + i), 0});
      const float radius = 1.6F * size * Saturate(4 * Hump(fallen / 1.25F));
      shape.Fan({middle, 0}, 8, [&](int k) {
        return Point{
            middle + layer.view.FromScreen(Polar(kTurn * k / 8, k % 2 == 0 ? radius : 0.4F * radius)), 1.9F};
      });
    } else if (fallen < 1) {
      shape.Ribbon(1, kFlatTone, [&](float u) {
        return Knot{head + slope * (0.2F * u), size * (1 - 0.7F * u), 2.6F * u, Saturate(4 * fallen)};
      });
    } else {
      const float spread = 4 * (fallen - 1);
      shape.Ribbon(8, kFlatTone, [&](float u) {
        return Knot{landing + layer.view.FromGround(Polar(kTurn * u, size * (1 + 2 * spread))), 0.6F * size,
                    1, 1 - spread};
      });
    }
  }
}

}  // namespace

ShapeKind Rain() {
  return {
      .summary = "Falling streaks, or flakes.",
      .parameters = {Parameter::Count("count", 32, 1, 2000, "The number of drops or flakes"),
                     Parameter::Length("radius", 1.4, "The radius of the circle that they land in"),
                     Parameter::Length("height", 3, "That they fall from"),
                     Parameter::Length("size", 0.08,
                                       "The width of each drop. It also scales splashes and flakes."),
                     {"speed", 7, 0, 100, "In tiles a second. Flakes fall at a quarter of it."},
                     {"slant", 0.2, -4, 4, "Forward, for each tile of their fall"},
                     Parameter::Switch("flakes", "Draws swaying snowflakes in place of drops that splash")},
      .draw = DrawRain,
      .life = 1.5,
      .alpha = {{{0, 0.3}, {0.1, 1}, {0.8, 1}, {1, 0}}}};
}

}  // namespace kiln::shapes
