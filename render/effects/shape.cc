#include "render/effects/shape.h"

#include <algorithm>
#include <cstdlib>

#include "shape_list.h"

namespace kiln {

namespace shapes {
#define KILN_DECLARE(Function, name) ShapeKind Function();
KILN_FOR_EACH_SHAPE(KILN_DECLARE)
#undef KILN_DECLARE
}  // namespace shapes

size_t ShapeKind::IndexOf(std::string_view parameter) const {
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].name == parameter) return i;
  }
  std::abort();
}

Layer ShapeKind::NewLayer() const {
  Layer layer{.kind = this,
              .cue = {.at = at, .height = height},
              .reshape = reshape,
              .solid = solid,
              .emission = emission};
  for (const Parameter& parameter : parameters) layer.parameters.push_back(parameter.default_value);
  return layer;
}

glm::vec2 RangeOf(const Layer& layer, std::string_view parameter) {
  const auto range = layer.ranges.find(parameter);
  return range != layer.ranges.end() ? range->second
                                     : glm::vec2(layer.parameters[layer.kind->IndexOf(parameter)]);
}

std::span<const ShapeKind> AllShapes() {
  const auto named = [](std::string_view name, ShapeKind kind) {
    kind.name = name;
    return kind;
  };
#define KILN_CALL(Function, name) named(#name, shapes::Function()),
  static const std::vector<ShapeKind> kShapes = {KILN_FOR_EACH_SHAPE(KILN_CALL)};
#undef KILN_CALL
  return kShapes;
}

const ShapeKind* FindShape(std::string_view name) {
  const std::span<const ShapeKind> all = AllShapes();
  const auto found = std::ranges::find(all, name, &ShapeKind::name);
  return found == all.end() ? nullptr : &*found;
}

}  // namespace kiln
