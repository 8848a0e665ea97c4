#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawDome(const LiveLayer& layer, ShapeBuilder& shape) {
  const float span = glm::radians(layer["span"]);
  const auto at = [&](float round, float up) {
    const glm::vec2 profile = Polar(kPi / 2 * up * layer.progress);
    return layer.Around(span * (round - 0.5F), layer["radius"] * profile.x, layer["height"] * profile.y);
  };
  if (layer.Is("shell")) {
    shape.Patch(24, 5, [&](float u, float v) {
      return Point{at(u, v), 2.9F - 1.6F * v, layer["shell"] * (1.3F - 0.8F * v)};
    });
  }
  const float width = layer.Scaled("width");
  const int ribs = layer.Count("ribs");
  const bool is_whole = std::abs(layer["span"]) >= 360;
  for (int i = 0; i < ribs; ++i) {
    const float round = is_whole ? 1.0F * i / ribs : ribs > 1 ? i / (ribs - 1.0F) : 0.5F;
    shape.Line(8, width, 1, [&](float u) { return at(round, u); });
  }
  const int rings = layer.Count("rings");
  for (int i = 0; i < rings; ++i) {
    shape.Line(32, i == 0 ? 1.8F * width : width, i == 0 ? 0 : 1,
               [&](float u) { return at(u, 0.9F * i / rings); });
  }
}

}  // namespace

ShapeKind Dome() {
  return {.summary =
              "A magic shield or a net: ribs and rings on a shell that can be seen through. `progress` "
              "raises it.",
          .parameters = {Parameter::Length("radius", 1.1, "The radius of its base"),
                         Parameter::Length("height", 1.9, "The height of its top"),
                         Parameter::Degrees("span", 360,
                                            "The angle that it covers, centred on the forward direction"),
                         Parameter::Count("ribs", 8, 0, 64,
                                          "The number of lines that run from its base to its top"),
                         Parameter::Count("rings", 2, 0, 32, "The first lies on the ground"),
                         Parameter::Length("width", 0.05, "Of those lines"),
                         Parameter::Share("shell", 0.16, "Its opacity")},
          .draw = DrawDome,
          .life = 1.3};
}

}  // namespace kiln::shapes
