#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawFlames(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  for (int i = 0; i < count; ++i) {
    const float phase = layer.Random(i, 0);
    const glm::vec3 foot = layer.Around(kTurn * (i + 0.4F * phase) / count,
                                        count > 1 ? layer["radius"] * layer.Random(i, 1, 0.7F, 1.1F) : 0);
    // The flames in front are lower, so that the burning character can still be seen.
    const float behind = Saturate(0.5F + layer.view.ToGround(foot - layer.origin).y / layer.size);
    const float height = layer.Scaled("height") * layer.progress *
                         (0.6F + 0.3F * behind + 0.35F * layer.Random(i, 2)) *
                         (0.85F + 0.15F * layer.Wave(3 + 2 * phase, phase));
    const float width = layer.Scaled("width") * std::sqrt(layer.progress);
    shape.Flame(foot, foot + layer.Upright() * height, width, i);
  }
}

}  // namespace

ShapeKind Flames() {
  return {.summary = "Flickering tongues about one spot. `progress` raises them.",
          .parameters = {Parameter::Count("count", 6, 1, 200, "The number of flames"),
                         Parameter::Length("radius", 0.4, "Of the ring that they stand in"),
                         Parameter::Length("height", 1.4, "The rough height of each flame"),
                         Parameter::Length("width", 0.55, "Of each")},
          .draw = DrawFlames,
          .life = 1.2,
          .alpha = {{{0.85, 1}, {1, 0}}},
          .progress = {{{0, 0.3}, {0.12, 1}, {0.7, 0.95}, {1, 0.15}}}};
}

}  // namespace kiln::shapes
