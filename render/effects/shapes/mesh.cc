#include "render/effects/art_builder.h"

namespace kiln::shapes {
namespace {

// Returns the axes of a model that stands upright, and is sheared so that the viewer sees its front and only
// a little of its top.
glm::mat3 AxesToViewer(const EffectView& view) {
  constexpr float kTopShown = 0.3F;
  return {0.7F * view.nearer() - view.FromScreen({0, kTopShown}), view.FromGround({-1, 0}),
          kUp + view.Lean()};
}

void DrawMesh(const LiveLayer& layer, ShapeBuilder& shape) {
  const ArtBuilder art(layer, shape);
  if (!art.has_model()) return;
  const glm::mat3 base =
      layer.Is("billboard")
          ? AxesToViewer(layer.view)
          : AxesAlong(layer.Is("aim") ? layer.heading : glm::vec3(layer.facing, 0), layer.facing);
  const int count = layer.Count("count");
  for (int i = 0; i < count; ++i) {
    // One cycle moves each copy to the next one's place, which lets a short loop turn slowly.
    const float angle = kTurn * (i + layer.Cycles(layer["speed"] * count)) / count;
    const glm::vec2 out = Polar(layer.Is("billboard") ? 0 : angle);
    const glm::mat3 round(glm::vec3(out, 0), glm::vec3(-out.y, out.x, 0), kUp);
    const float size = layer.Scaled("size") * (1 - layer["uneven"] * layer.Random(i, 0));
    glm::mat3 axes = base * round * layer.turn * size;
    axes[0] *= layer.flat;
    axes[1] *= layer.flat;
    const glm::vec3 place(Turned(Polar(angle, layer.Scaled("radius")), layer.spun), 0);
    art.Model(layer.origin + place, axes);
  }
}

}  // namespace

ShapeKind Mesh() {
  return {
      .summary =
          "Your own model or one of Kiln's, with its front forward, alone or in a ring that faces out.",
      .parameters = {Parameter::File("model", "A glTF, FBX, OBJ or VOX file, or the name of one of Kiln's"),
                     Parameter::Length("size", 1, "Of its longest side"),
                     TonesParameter(),
                     Parameter::Switch("aim", "Points its front the way that it moves"),
                     Parameter::Switch("billboard", "Turns its front to the camera"),
                     Parameter::Count("count", 1, 1, 200, "Of copies, which are spaced round a ring"),
                     Parameter::Length("radius", 0, "Of that ring"),
                     {"speed", 0, -20, 20, "The ring's turns in a second"},
                     Parameter::Share("uneven", 0, "How much the copies' sizes differ")},
      .draw = DrawMesh,
      .solid = true,
      .emission = 0,
      .alpha = {},
      .needs = "model"};
}

}  // namespace kiln::shapes
