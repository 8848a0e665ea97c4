#pragma once

#include <vector>

#include "render/geometry/model.h"
#include "render/geometry/surface.h"

namespace kiln {

// Where a model's nodes stand, by node.
struct Pose {
  std::vector<glm::dmat4> locals;
  std::vector<std::vector<float>> morph_weights;
  // Each node's own setting, whatever its parent's.
  std::vector<bool> visible;
  // Moves the whole model.
  glm::dvec3 shift{0};
};

Pose RestPose(const Model& model);

// From each node's space to the model's.
std::vector<glm::dmat4> WorldTransforms(const Model& model, const Pose& pose);

// Which nodes are hidden neither themselves nor by a node above them.
std::vector<bool> VisibleNodes(const Model& model, const Pose& pose);

// The model's visible nodes in that pose, with skins, morphs and instances applied, as one part per material.
// Given the index of one of its scenes, only that is drawn.
Surface Flatten(const Model& model, const Pose& pose, int scene = kNone);

inline Surface PoseAtRest(const Model& model) { return Flatten(model, RestPose(model)); }

}  // namespace kiln
