#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawSlabs(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  const bool is_ring = layer.Is("ring");
  const float each = (is_ring ? 0.8F * kTurn * layer["radius"] : layer["width"]) / count;
  for (int i = 0; i < count; ++i) {
    const float across = (i + 0.5F) / count - 0.5F;
    const glm::vec2 out = Polar((is_ring      ? kTurn * across
                                 : i % 2 == 0 ? 0.6F
                                              : -0.25F) +
                                layer.Random(i, 0, -0.18F, 0.18F));
    const glm::vec2 foot =
        is_ring ? Polar(kTurn * across, layer["radius"])
                : glm::vec2(layer.Random(i, 1, -0.1F, 0.1F) - 2 * across * across, across * layer["width"]);
    const float height =
        layer["height"] * layer.Random(i, 2, 0.75F, 1.1F) * (is_ring ? 1 : 1 - across * across);
    const float risen = EaseOut(1.5F * layer.progress - 0.5F * layer.Random(i, 3));
    if (risen <= 0) continue;
    const auto axis = [&](const glm::vec3& local) { return layer.At(local) - layer.origin; };
    const glm::mat3 axes(axis({out * layer["thickness"] / 2.0F, 0.03F}),
                         axis({Turned({0, 0.47F * each}, out), layer.Random(i, 4, -0.06F, 0.06F)}),
                         axis({out * 0.08F, height / 2}));
    shape.Block(layer.At({foot, height * (risen - 0.55F)}), axes, layer.Random(i, 5, 1.2F, 2.2F));
  }
}

}  // namespace

ShapeKind Slabs() {
  return {
      .summary = "Pieces of wall, across the way or in a ring. `progress` raises them.",
      .parameters = {Parameter::Count("count", 6, 1, 100, "The number of slabs"),
                     Parameter::Length("width", 3, "Of the whole wall"),
                     Parameter::Length("height", 1.4, "The rough height of each slab"),
                     Parameter::Length("thickness", 0.55, "The thickness of each slab, from front to back"),
                     Parameter::Switch("ring", "Stands them in a ring instead of a wall"),
                     Parameter::Length("radius", 1.2, "Of the ring")},
      .draw = DrawSlabs,
      .life = 1.6,
      .solid = true,
      .emission = 0,
      .alpha = {},
      .progress = {{{0, 0.2}, {0.15, 1}, {0.85, 1}, {1, 0}}}};
}

}  // namespace kiln::shapes
