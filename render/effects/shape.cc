#include "render/effects/shape.h"

#include <algorithm>
#include <cstdlib>

#include "shape_list.h"

namespace kiln {

namespace shapes {
#define KILN_DECLARE(Name) ShapeKind Name();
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

std::span<const ShapeKind> AllShapes() {
#define KILN_CALL(Name) shapes::Name(),
  static const std::vector<ShapeKind> kShapes = {KILN_FOR_EACH_SHAPE(KILN_CALL)};
#undef KILN_CALL
  return kShapes;
}

const ShapeKind* FindShape(std::string_view name) {
  const std::span<const ShapeKind> all = AllShapes();
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const ShapeKind& kind) { return kind.name == name; });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace kiln
