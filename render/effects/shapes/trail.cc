#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawTrail(const LiveLayer& layer, ShapeBuilder& shape) {
  const float fade = layer["fade"];
  const float rate = layer["rate"];
  const int last = static_cast<int>(std::min(layer.age, layer.life - 1e-4F) * rate);
  for (int i = std::max(static_cast<int>((layer.age - fade) * rate), 0); i <= last; ++i) {
    const float born = i / rate;
    const float worn = (layer.age - born) / fade;
    if (worn >= 1) continue;
    const glm::vec3 aside(Polar(kTurn * layer.Random(i, 0), std::sqrt(layer.Random(i, 1))),
                          layer.Random(i, 2, -1, 1));
    const glm::vec3 drift =
        aside * (layer.Scaled("spread") * (0.6F + worn)) + kUp * (layer.Scaled("rise") * worn);
    const float size = layer.Scaled("size") * layer.Random(i, 3, 0.7F, 1.3F) * Saturate(2 * (1 - worn));
    shape.Block(layer.origin_at(born) + drift, RandomRotation(layer, i, 3 * worn) * (size / 2),
                0.3F + 2.6F * worn);
  }
}

}  // namespace

ShapeKind Trail() {
  return {.summary = "Small bits that the layer sheds wherever it is, which stay behind when it moves.",
          .parameters = {{"rate", 40, 0.1, 500, "Bits in a second"},
                         {"fade", 0.45, 0.01, 4, "The seconds that each lasts"},
                         Parameter::Length("size", 0.11, "The rough size of each bit"),
                         Parameter::Length("spread", 0.28, "Roughly how far the bits scatter from its path"),
                         {"rise", 0.6, -50, 50, "How far each climbs"}},
          .draw = DrawTrail,
          .height = 1.1,
          .alpha = {},
          .lingers = "fade"};
}

}  // namespace kiln::shapes
