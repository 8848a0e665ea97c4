#pragma once

#include <span>

#include "render/geometry/model.h"
#include "render/geometry/surface.h"

namespace kiln {

// The model as its nodes stand, with skins, default morph weights and instances applied, as one part per
// material. The `hidden` nodes and all below them are left out.
Surface PoseAtRest(const Model& model, std::span<const int> hidden = {});

}  // namespace kiln
