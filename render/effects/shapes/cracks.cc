#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

// Draws one fissure, which wanders from side to side and narrows. Returns its middle.
glm::vec3 DrawCrack(const LiveLayer& layer, int part, const glm::vec3& from, const glm::vec3& run,
                    float width, ShapeBuilder& shape) {
  const int pieces = std::clamp(static_cast<int>(glm::length(run) / (0.3F * layer.size)), 2, 40);
  const glm::vec3 aside = glm::vec3(-run.y, run.x, 0) * (0.55F / pieces);
  const auto knot = [&](int i) {
    return from + run * (1.0F * i / pieces) + aside * (i == 0 ? 0 : layer.Random(part, i, -1, 1));
  };
  const auto at = [&](float share) {
    const float along = share * layer.progress * pieces;
    return glm::mix(knot(static_cast<int>(along)), knot(static_cast<int>(along) + 1), glm::fract(along));
  };
  shape.Ribbon(pieces, 4.8F, [&](float u) {
    return Knot{at(u), width * (1 - 0.9F * u * u), 1.5F * u + 2 * layer.Wear() - 1};
  });
  return at(0.5F);
}

void DrawCracks(const LiveLayer& layer, ShapeBuilder& shape) {
  const int count = layer.Count("count");
  const float width = layer.Scaled("width");
  if (layer.Is("line"))
    DrawCrack(layer, -1, layer.origin, layer.Along(1, layer["length"]) - layer.origin, 1.4F * width, shape);
  for (int i = 0; i < count; ++i) {
    const float side = i % 2 == 0 ? 1 : -1;
    const float angle = layer.Is("line") ? 0 : kTurn * (i + layer.Random(i, 50, 0, 0.6F)) / count;
    const float reach = layer["radius"] * layer.Random(i, 51, 0.65F, 1);
    const auto run = [&](float turn, float length) {
      return layer.Around(angle + turn, length) - layer.origin;
    };
    const glm::vec3 root = layer.Is("line")
                               ? layer.Along(layer.progress * (i + 0.5F) / (count + 1), layer["length"])
                               : DrawCrack(layer, i, layer.origin, run(0, reach), width, shape);
    DrawCrack(layer, count + i, root, run(0.8F * side, 0.42F * reach), 0.65F * width, shape);
  }
}

}  // namespace

ShapeKind Cracks() {
  return {
      .summary = "Glowing fissures that radiate, or run in a line. `progress` opens them.",
      .parameters = {Parameter::Count(
                         "count", 6, 1, 64,
                         "The number of cracks, each with one branch. With `line`, the number of branches."),
                     Parameter::Length("radius", 1.8,
                                       "How far the longest cracks can reach. It also scales the branches."),
                     Parameter::Length("width", 0.2,
                                       "The width of a crack at its start. A `line` is 1.4 times as wide."),
                     Parameter::Switch("line", "One fissure, along a hop or forward, with branches"),
                     Parameter::Length("length", 4, "Of a line that has no hop")},
      .draw = DrawCracks,
      .life = 1.3};
}

}  // namespace kiln::shapes
