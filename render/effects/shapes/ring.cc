#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawRing(const LiveLayer& layer, ShapeBuilder& shape) {
  constexpr int kPieces = 48;
  const float radius = layer["radius"];
  const float span = glm::radians(layer["span"]) * layer.progress;
  const float thin = 1 - 0.7F * layer.Wear();
  shape.Patch(kPieces, 1, [&](float u, float v) {
    return Point{layer.Around(span * (u - 0.5F), std::max(radius - layer["width"] * thin * v, 0.0F)),
                 0.3F + 3.7F * v, 1 - 0.45F * v};
  });
  if (!layer.Is("lip")) return;
  shape.Patch(kPieces, 1, [&](float u, float v) {
    const int tooth = static_cast<int>(std::lround(u * kPieces)) % kPieces;
    const float rise = layer["lip"] * thin * v * (tooth % 2 == 0 ? layer.Random(tooth, 0, 0.7F, 1.3F) : 0.4F);
    return Point{layer.Around(span * (u - 0.5F), radius + 0.5F * rise, rise), 0.6F + 2.4F * v, 1 - 0.15F * v};
  });
}

}  // namespace

ShapeKind Ring() {
  return {.summary = "A ring on the ground, with a lip that stands up. `progress` closes it.",
          .parameters = {Parameter::Length("radius", 1.6, "The distance from its centre to its outer edge"),
                         Parameter::Length("width", 0.35, "The width of the band, which thins over its life"),
                         Parameter::Length("lip", 0.25, "Its height"),
                         Parameter::Degrees("span", 360,
                                            "The angle that it covers, centred on the forward direction")},
          .draw = DrawRing,
          .life = 0.55,
          .scale = {{{0, 0.3}, {0.2, 0.7}, {0.5, 0.92}, {1, 1}}},
          .alpha = {{{0, 1}, {0.55, 1}, {1, 0}}},
          .progress = {}};
}

}  // namespace kiln::shapes
