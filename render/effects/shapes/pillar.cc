#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawPillar(const LiveLayer& layer, ShapeBuilder& shape) {
  const float radius = layer.Scaled("radius") * layer.flat;
  const float top = layer.Scaled("height");
  const float bottom = top * (1 - layer.progress);
  const auto on_wall = [&](float across, float z) {
    const float towards = std::sqrt(std::max(1 - across * across, 0.0F));
    return layer.origin + layer.view.FromGround(glm::vec2(across, -towards) * radius) + layer.Upright() * z;
  };
  // Only the near half of the tube is drawn.
  shape.Patch(10, 12, [&](float u, float v) {
    const float across = -std::cos(kPi * u);
    const float z = glm::mix(bottom, top, v);
    const float ripple = 1 + 0.06F * layer.Wave(5, 0.4F * z / layer.size);
    // The lower middle is translucent, so a character shows through, in a tone that stays warm over the dark.
    const float thick = Saturate(std::max(across * across, z / layer.size - 1.5F));
    const float tone = std::max(4.2F * std::abs(across) * ripple - 0.7F, 2.2F - 2.2F * thick);
    return Point{on_wall(across, z), tone, glm::mix(0.45F, 0.9F, thick) * Saturate(3 * (1 - v))};
  });
  for (int i = 0; i < layer.Count("streaks"); ++i) {
    const float fallen = glm::fract(layer.Cycles(2.5F) + layer.Random(i, 0));
    const float across = layer.Random(i, 1, 1.1F, 1.7F) * (i % 2 == 0 ? 1 : -1);
    shape.Ribbon(2, 2, [&](float u) {
      const float z = glm::mix(top, bottom, fallen * (0.75F + 0.25F * u));
      return Knot{on_wall(across, z), 0.09F * layer.size * Hump(u), 0.8F, Hump(fallen)};
    });
  }
}

}  // namespace

ShapeKind Pillar() {
  return {.summary = "A beam from the sky. `progress` drops it.",
          .parameters = {Parameter::Length("radius", 0.55, "Half the width of the beam"),
                         Parameter::Length("height", 7, "The height that the beam comes down from"),
                         Parameter::Count("streaks", 6, 0, 64, "That fall beside it")},
          .draw = DrawPillar,
          .life = 0.9,
          .flat_scale = {{{0, 0.4}, {0.12, 1.2}, {0.25, 1}, {0.7, 0.85}, {1, 0.05}}},
          .alpha = {{{0.85, 1}, {1, 0.3}}},
          .progress = {{{0, 0.35}, {0.1, 1}}}};
}

}  // namespace kiln::shapes
