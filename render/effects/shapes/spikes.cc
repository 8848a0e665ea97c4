#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawSpikes(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  const bool is_line = layer.Is("line");
  const bool is_rock = layer.Is("rock");
  for (int i = 0; i < count; ++i) {
    const float share = (i + layer.Random(i, 0, 0.3F, 0.7F)) / count;
    const float side = i % 2 == 0 ? 1 : -1;
    const float angle = is_line ? 0.9F * side : kTurn * share;
    const glm::vec3 out = layer.Around(angle, 1) - layer.origin;
    const glm::vec3 foot =
        is_line ? layer.Along(share, layer["length"]) + 0.2F * out : layer.origin + out * layer["radius"];
    const float grown = EaseOut(is_line ? 4 * (1.25F * layer.progress - share)
                                        : 1.4F * layer.progress - 0.4F * layer.Random(i, 1));
    const float height = layer["height"] * layer.Random(i, 2, 0.75F, 1.1F) *
                         (is_line ? 0.5F + 0.7F * share : 0.85F + 0.2F * side);
    if (grown <= 0) continue;
    const glm::vec3 tip = foot + (layer.At(kUp) - layer.origin + out * layer["lean"]) * (height * grown);
    shape.Spike(foot - 0.1F * layer.size * kUp, tip, height * layer.size * (is_rock ? 0.36F : 0.2F) * grown,
                is_rock ? 0.15F : 0.25F, is_rock ? 5 : 4, 7 * share, is_rock ? 1.8F : 1.1F);
  }
}

}  // namespace

ShapeKind Spikes() {
  return {.summary = "Ice or rock out of the ground, in a ring or a line. `progress` raises them.",
          .parameters = {Parameter::Count("count", 9, 1, 200, "The number of spikes"),
                         Parameter::Length("height", 1.1, "The rough height of each spike"),
                         Parameter::Length("radius", 0.9, "Of a ring"),
                         {"lean", 0.4, -4, 4, "Outward, for each tile of height"},
                         Parameter::Switch("line", "Sets them in a line, along the hop or else forward"),
                         Parameter::Length("length", 4, "Of a line that has no hop"),
                         Parameter::Switch("rock", "Makes them stout, dark rock instead of slender ice")},
          .draw = DrawSpikes,
          .life = 1.4,
          .solid = true,
          .emission = 0.12,
          .alpha = {{{0.85, 1}, {1, 0}}},
          .progress = {{{0, 0.2}, {0.15, 1}}}};
}

}  // namespace kiln::shapes
