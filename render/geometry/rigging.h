// Ways to dress a model before it is posed.
#pragma once

#include <span>
#include <string_view>

#include "render/geometry/model.h"

namespace kiln {

// The first node of that name, or kNone.
int FindNode(const Model& model, std::string_view name);

// Which nodes are among `tops`, or below one.
std::vector<bool> Subtrees(const Model& model, std::span<const int> tops);

// Takes the meshes from those nodes and all below them. They still move whatever follows them.
void Hide(std::span<const int> nodes, Model& model);

// Makes `item` a child of `node`. It inherits the node's scale, unless that is so far from 1 that it can only
// be converting the rig's units.
void Attach(const Model& item, int node, Model& model);

// `clip` of `donor`, for the nodes of `model` that have the same names. Curves for other nodes are left out.
Clip Retarget(const Clip& clip, const Model& donor, const Model& model);

}  // namespace kiln
