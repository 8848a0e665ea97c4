#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawSlash(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  const float length = layer["length"];
  const float width = layer.Scaled("width") * (1 - 0.8F * layer.Wear() * layer.Wear());
  for (int i = 0; i < count * (layer.Is("cross") ? 2 : 1); ++i) {
    const float side = i < count ? 1 : -1;
    const float aside = i % count - (count - 1) / 2.0F;
    shape.Ribbon(10, kRim, [&](float u) {
      const float along = u * layer.progress - 0.5F;
      const glm::vec2 point(along * length * (1 - 0.12F * std::abs(aside)),
                            aside * layer["gap"] + layer["curve"] * length * (0.25F - along * along));
      return Knot{
          layer.Facing(Turned(point, Polar(-glm::radians(layer["angle"]))) * glm::vec2(side, 1), 1.5F),
          width * Hump(u), -1};
    });
  }
}

}  // namespace

ShapeKind Slash() {
  return {.summary = "Cut marks that face the camera. `progress` draws them.",
          .parameters = {Parameter::Count("count", 1, 1, 32, "Side by side"),
                         Parameter::Length("length", 2.3,
                                           "The length of a cut. Those further from the middle are shorter."),
                         Parameter::Length("width", 0.38, "The width of each cut at its middle"),
                         Parameter::Degrees("angle", 40, "Their angle, clockwise from level"),
                         Parameter::Length("gap", 0.32, "Between them"),
                         {"curve", 0.35, -2, 2, "How much they bow"},
                         Parameter::Switch("cross", "Adds their mirror image")},
          .draw = DrawSlash,
          .height = 1,
          .life = 0.35,
          .progress = {{{0, 0.5}, {0.2, 1}}},
          .is_stroke = true};
}

}  // namespace kiln::shapes
