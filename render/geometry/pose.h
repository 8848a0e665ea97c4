#pragma once

#include <map>
#include <span>
#include <vector>

#include "render/geometry/model.h"
#include "render/geometry/surface.h"

namespace kiln {

// The state of a model at one instant. Each vector has an entry for each node.
struct Pose {
  std::vector<glm::dmat4> locals;
  std::vector<std::vector<float>> morph_weights;
  // Each node's own visibility, whatever its parent's is.
  std::vector<bool> visible;
  // Moves the whole model.
  glm::dvec3 shift{0};
};

Pose RestPose(const Model& model);

// Rewrites the local transforms of nodes that do not take their parent's scale whole, so that multiplying
// down the hierarchy places them rightly. `moved` has the nodes that are not at rest.
void InheritScales(const Model& model, const std::map<int, Trs>& moved, std::vector<glm::dmat4>& locals);

// Returns each node's transform from its own space to the model's.
std::vector<glm::dmat4> WorldTransforms(const Model& model, const Pose& pose);

// Returns whether each node is visible, taking the nodes above it into account.
std::vector<bool> VisibleNodes(const Model& model, const Pose& pose);

// Numbers the joints and the nodes that a clip moves, from 1 to at most 255. Returns for each node the number
// of the nearest such bone at or above it, or 0.
std::vector<int> FindBones(const Model& model, std::span<const Clip> clips);

// Returns the model's visible nodes in that pose, with skins, morphs and instances applied, as one part for
// each material. If `scene` is given, only that scene's nodes are included. Given FindBones's result,
// it marks each vertex with its owners.
Surface Flatten(const Model& model, const Pose& pose, int scene = kNone, std::span<const int> bones = {});

inline Surface PoseAtRest(const Model& model) { return Flatten(model, RestPose(model)); }

}  // namespace kiln
