#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

void DrawShard(const LiveLayer& layer, ShapeBuilder& shape) {
  const glm::vec3 half = layer.heading * (layer.Scaled("length") / 2);
  const glm::vec3 middle = layer.origin + 0.3F * layer.view.nearer();
  shape.Spike(middle - half, middle + half, layer.Scaled("radius") * layer.flat, 0.3F, layer.Count("sides"),
              kTurn * layer.Cycles(2), 1.2F);
}

}  // namespace

ShapeKind Shard() {
  return {.summary = "A faceted spike in flight, which points the way that it moves. Give it `travel`.",
          .parameters = {Parameter::Length("length", 1.3, "Its length from tail to tip"),
                         Parameter::Length("radius", 0.2, "Its radius where it is thickest"),
                         Parameter::Count("sides", 5, 3, 16, "The number of flat sides around it")},
          .draw = DrawShard,
          .height = 1.1,
          .life = 0.45,
          .emission = 1,
          .alpha = {}};
}

}  // namespace kiln::shapes
