#include "render/geometry/scale_inheritance.h"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace kiln {
namespace {

// Replaces each zero with a tiny scale, since a child could not undo a scale of zero.
glm::dvec3 Invertible(glm::dvec3 scale) {
  constexpr double kNearlyZero = 1e-9;
  for (int axis = 0; axis < 3; ++axis) {
    if (scale[axis] == 0) scale[axis] = kNearlyZero;
  }
  return scale;
}

}  // namespace

void InheritScales(const Model& model, const std::map<int, Trs>& moved, std::vector<glm::dmat4>& locals) {
  const auto inherits_whole = [](const Node& node) {
    return node.scale_inheritance == ScaleInheritance::kWhole;
  };
  if (std::ranges::all_of(model.nodes, inherits_whole)) return;
  // For each node, these hold the scale from above that acts along its own axes, and that times its own
  // scale.
  std::vector<glm::dvec3> inherited(model.nodes.size(), glm::dvec3(1));
  std::vector<glm::dvec3> total(model.nodes.size());
  for (const int index : model.order) {
    const Node& node = model.nodes[index];
    const auto found = moved.find(index);
    Trs trs = found == moved.end() ? node.rest : found->second;
    const bool plain = inherits_whole(node) || node.parent == kNone;
    if (!plain) {
      const bool compensated = node.scale_inheritance == ScaleInheritance::kCompensated;
      inherited[index] = compensated ? inherited[node.parent] : total[node.parent];
    }
    total[index] = Invertible(trs.scale) * inherited[index];
    if (plain && total[index] == trs.scale) continue;
    // The parent's scale still moves the node's origin, and is undone before the node turns.
    const glm::dmat4 origin = glm::translate(glm::dmat4(1), trs.translation);
    trs = {.rotation = trs.rotation, .scale = total[index]};
    locals[index] = (plain ? origin : glm::scale(origin, 1.0 / total[node.parent])) * trs.Matrix();
  }
}

}  // namespace kiln
