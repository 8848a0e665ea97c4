#include "render/effects/brush.h"

namespace kiln::shapes {
namespace {

void Draw(const LiveLayer& layer, Brush& brush) {
  const int count = layer.Count("count");
  for (int i = 0; i < count; ++i) {
    const float worn =
        layer.steady ? glm::fract(layer.t + layer.Random(i, 0)) : layer.t / layer.Random(i, 0, 0.7F, 1);
    if (worn >= 1) continue;
    const float size = layer["size"] * layer.Random(i, 1, 0.7F, 1.25F) *
                       std::sqrt(Hump(layer.steady ? worn : std::sqrt(0.02F + 0.98F * worn)));
    const float out =
        layer["radius"] * layer.Random(i, 2, 1 - layer["depth"], 1) * (0.3F + 0.7F * EaseOut(1.4F * worn));
    const float up = 0.5F * size + layer["rise"] * worn * layer.Random(i, 3, 0.4F, 1);
    brush.Ball(layer.Around(2.39996F * i + layer.Random(i, 4), out, up), size * layer.size,
               layer.Random(i, 5, 0.7F, 1.6F) + 0.9F * worn, layer.layer.solid ? 1 : 0.85F);
  }
}

}  // namespace

ShapeKind Puffs() {
  return {
      .name = "puffs",
      .summary = "Billows of smoke, dust or steam. Solid ones are outlined.",
      .parameters = {Parameter::Count("count", 10, 1, 500, ""),
                     Parameter::Length("size", 0.4, "The radius of each"),
                     Parameter::Length("radius", 1, "How far they spread"),
                     Parameter::Share("depth", 0.6, "Of that radius, within which they lie. 0 makes a ring."),
                     {"rise", 0.9, -50, 50, "How far they climb"}},
      .draw = Draw,
      .life = 1,
      .emission = 0.2};
}

}  // namespace kiln::shapes
