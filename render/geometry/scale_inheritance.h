#pragma once

#include <map>
#include <vector>

#include "render/geometry/model.h"

namespace kiln {

// Rewrites the local transforms of nodes that do not take their parent's scale whole, so that multiplying
// down the hierarchy places them rightly. `moved` has the nodes that are not at rest.
void InheritScales(const Model& model, const std::map<int, Trs>& moved, std::vector<glm::dmat4>& locals);

}  // namespace kiln
