#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawWings(const LiveLayer& layer, ShapeBuilder& shape) {
  const int feathers = layer.Count("feathers");
  const float reach = layer["span"] / 2;
  const float beat = 0.2F * layer.Wave(layer["flap"]);
  for (const float side : {-1.0F, 1.0F}) {
    const auto at = [&](glm::vec2 point) {
      return layer.Facing(Turned(point * reach, Polar(beat + 0.9F * (1 - layer.progress))) *
                              glm::vec2(side * (0.3F + 0.7F * layer.progress), 1),
                          -0.25F);
    };
    const auto bone = [](float u) { return glm::vec2(0.08F + 0.47F * u, 0.42F * std::sin(1.7F * u)); };
    for (int i = 0; i < feathers; ++i) {
      const float out = feathers > 1 ? i / (feathers - 1.0F) : 1;
      const glm::vec2 quill = Polar(glm::mix(-1.25F, 0.4F, out), glm::mix(0.4F, 0.58F, out));
      shape.Ribbon(5, kRim, [&](float u) {
        return Knot{at(bone(out) + quill * u),
                    1.25F * reach * layer.size / feathers * std::sqrt(Hump(0.15F + 0.85F * u)),
                    0.2F + 1.6F * u};
      });
    }
    shape.Ribbon(6, 1.9F, [&](float u) {
      return Knot{at(bone(u)) + 0.2F * layer.view.nearer(), 0.13F * reach * layer.size, -1};
    });
  }
}

}  // namespace

ShapeKind Wings() {
  return {.summary = "A pair of feathered wings behind a body. `progress` spreads them.",
          .parameters = {Parameter::Length("span", 3.2, "The distance from tip to tip"),
                         Parameter::Count("feathers", 6, 1, 32, "On each"),
                         {"flap", 1.2, 0, 20, "Beats in a second"}},
          .draw = DrawWings,
          .height = 1.3,
          .life = 1.4};
}

}  // namespace kiln::shapes
