#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawPuffs(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  for (int i = 0; i < count; ++i) {
    const float worn =
        layer.steady ? glm::fract(layer.t + layer.Random(i, 0)) : layer.t / layer.Random(i, 0, 0.7F, 1);
    if (worn >= 1) continue;
    const float swell = layer.Is("round") ? Hump(layer.steady ? worn : std::sqrt(0.02F + 0.98F * worn))
                                          : EaseOut((layer.steady ? 0 : 0.15F) + 2.2F * worn);
    const float size = layer["size"] * layer.Random(i, 1, 0.55F, 1.25F) * std::sqrt(swell);
    const float angle = kGoldenAngle * i + layer.Random(i, 4);
    const float reach = layer["radius"] * layer.Random(i, 2, 1 - layer["depth"], 1);
    const float rise = layer["rise"] * layer.Random(i, 3, 0.4F, 1);
    glm::vec3 middle =
        layer.Around(angle, reach * (0.3F + 0.7F * EaseOut(1.4F * worn)), 0.5F * size + rise * worn);
    if (!layer.layer.solid) {
      // Each puff keeps one distance from the viewer, or they would flicker as their order changed.
      const glm::vec3 usual = layer.Around(angle, reach, 2 * layer["size"] + rise / 2);
      middle += layer.view.nearer() * (layer.view.NearnessOf(usual - middle) - size * layer.size);
    }
    const float tone = layer.Random(i, 5, 0.7F, 1.6F) + 0.9F * worn;
    if (layer.Is("round")) {
      shape.Ball(middle, size * layer.size, tone, 0.85F);
    } else {
      shape.Billow(middle, size * layer.size, tone, 0.9F, worn, i);
    }
  }
}

}  // namespace

ShapeKind Puffs() {
  return {
      .summary = "Billows of smoke, dust or steam, which tear apart as they go. Solid ones are outlined.",
      .parameters = {Parameter::Count("count", 13, 1, 500, "The number of puffs"),
                     Parameter::Length("size", 0.48, "The radius of each"),
                     Parameter::Length("radius", 0.85, "How far they spread"),
                     Parameter::Share("depth", 0.6, "Of that radius, within which they lie. 0 makes a ring."),
                     {"rise", 0.9, -50, 50, "How far they climb"},
                     Parameter::Switch("round", "Makes them smooth bubbles")},
      .draw = DrawPuffs,
      .emission = 0.2};
}

}  // namespace kiln::shapes
