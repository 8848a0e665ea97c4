// Measures what a game needs to know of a pose besides its picture.
#pragma once

#include <span>
#include <vector>

#include "render/bake/framing.h"
#include "render/bake/sprite.h"
#include "render/geometry/pose.h"

namespace kiln {

std::vector<Socket> MeasureSockets(const Model& model, const Pose& pose, std::span<const int> nodes,
                                   const BakeOptions& options);

// Each box holds the visible meshes at and below its node, and the skin that it and the bones below move
// most. Those of the nodes that are `undrawn` count only in their own boxes.
std::vector<HitBox> MeasureHitBoxes(const Model& model, const Pose& pose, std::span<const int> nodes,
                                    std::span<const int> undrawn, const BakeOptions& options);

}  // namespace kiln
