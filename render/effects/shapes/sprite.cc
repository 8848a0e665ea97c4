#include "render/effects/art_builder.h"

namespace kiln::shapes {
namespace {

void DrawSprite(const LiveLayer& layer, ShapeBuilder& shape) {
  const ArtBuilder art(layer, shape);
  if (!art.has_picture()) return;
  const glm::vec2 half = glm::vec2(art.aspect(), 1) * (layer["size"] / 2);
  const glm::vec2 middle(0, half.y * (1 - 2 * layer["pivot"]));
  const glm::vec2 aim =
      layer.Is("aim") ? UnitOr(layer.view.ToScreen(layer.heading), {1, 0}) : glm::vec2(1, 0);
  art.Picture({layer.age, layer.t}, [&](glm::vec2 corner) {
    const glm::vec2 point = middle + half * corner;
    // On the ground, the top of the picture is forward.
    return layer.Is("ground") ? layer.At({point.y, point.x, 0})
                              : layer.Facing(Aimed(point, aim), layer["nudge"]);
  });
}

}  // namespace

ShapeKind Sprite() {
  return {
      .summary = "Your own picture or flipbook, which faces the camera or lies on the ground.",
      .parameters = WithPictureParameters(
          {Parameter::Length("size", 1.5, "Its height. Its width follows from the picture's."),
           Parameter::Share("pivot", 0.5, "How far up the picture the layer's place is. 0 stands it there."),
           Parameter::Switch("ground", "Lays it level, with its top forward, by default at a `height` of 0"),
           Parameter::Switch("aim", "Turns its right-hand side the way that it moves, and keeps its top up"),
           {"nudge", 1, -10, 10, "Moves it towards the camera, so that a body does not hide it"}}),
      .draw = DrawSprite,
      .height = 1,
      .emission = 1,
      .alpha = {},
      .needs = "picture"};
}

}  // namespace kiln::shapes
