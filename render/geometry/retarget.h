#pragma once

#include "render/geometry/bone_map.h"

namespace kiln {

// Returns how many poses of single nodes Retarget would work out, which its time and memory follow.
double KeysToRetarget(const Clip& clip, const Model& donor, const Model& model, const BoneMap& map);

// Returns a clip of `donor` as a clip of `model`. On the same rig, it has the very same curves. On another,
// each bone turns as its source does, whatever their own axes, and distances are scaled to the model's size.
Clip Retarget(const Clip& clip, const Model& donor, const Model& model, const BoneMap& map);

}  // namespace kiln
