#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawBlaze(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  const bool is_line = layer.Is("line");
  const bool is_cone = layer.Is("cone");
  for (int i = 0; i < count; ++i) {
    const float out = is_line ? (i + 0.5F) / count : std::sqrt((i + 0.5F) / count);
    const float aside = glm::fract(0.618F * i) - 0.5F;
    const glm::vec3 foot = is_line ? layer.Along(out, layer["length"]) +
                                         glm::vec3(Turned({0, 0.5F * aside * layer.size}, layer.spun), 0)
                           : is_cone
                               ? layer.Around(aside * glm::radians(layer["span"]), out * layer["length"])
                               : layer.Around(aside * kTurn, out * layer["radius"]);
    const float phase = layer.Random(i, 0);
    const float lit = Saturate(4 * (1.25F * layer.progress - out)) * std::sqrt(layer.alpha);
    const float tall = !is_line && !is_cone ? 1.2F - 0.5F * out : 0.6F + 0.6F * out;
    const float height =
        layer.Scaled("height") * lit * tall * (0.8F + 0.2F * layer.Wave(2.5F + 2 * phase, phase));
    if (height > 0) shape.Flame(foot, foot + layer.Upright() * height, 0.6F * height, i);
  }
}

}  // namespace

ShapeKind Blaze() {
  return {.summary = "Flames over a circle, a line or a cone of ground. `progress` spreads them.",
          .parameters = {Parameter::Switch("line", "Sets them in a line, along the hop or else forward"),
                         Parameter::Switch(
                             "cone", "Spreads them over a cone that opens forward, unless `line` is set"),
                         Parameter::Count("count", 20, 1, 500, "The number of flames"),
                         Parameter::Length("height", 1.25, "The rough height of each flame"),
                         Parameter::Length("radius", 1.3, "Of a circle"),
                         Parameter::Length("length", 3.5, "Of a cone, or of a line that has no hop"),
                         Parameter::Degrees("span", 50, "The angle of a cone")},
          .draw = DrawBlaze,
          .life = 1.5};
}

}  // namespace kiln::shapes
