#pragma once

#include <span>

#include "formats/fbx/hierarchy.h"
#include "formats/fbx/take.h"

namespace kiln::fbx {

// Reports what a take does that curves of nodes and morph weights cannot hold: motion, colour and opacity as
// errors, and finer shading as warnings.
void CheckTake(const Object& stack, const Take& take, std::span<const SceneNode> nodes,
               const Document& document);

}  // namespace kiln::fbx
