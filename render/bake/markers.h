// Measures what a game needs to know of a pose besides its picture.
#pragma once

#include "render/bake/framing.h"
#include "render/bake/sprite.h"
#include "render/geometry/pose.h"

namespace kiln {

Socket MeasureSocket(const Model& model, const Pose& pose, int node, const BakeOptions& options);

// The box holds the visible meshes at and below the node, and the skin that it and the bones below move most.
HitBox MeasureHitBox(const Model& model, const Pose& pose, int node, const BakeOptions& options);

}  // namespace kiln
