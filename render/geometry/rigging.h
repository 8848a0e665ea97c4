// Changes a model before it is posed: hides nodes and attaches items.
#pragma once

#include <span>
#include <string_view>

#include "render/geometry/model.h"

namespace kiln {

// Returns the index of the first node with that name, or kNone.
int FindNode(const Model& model, std::string_view name);

// Returns whether each node is one of `tops`, or below one.
std::vector<bool> Subtrees(const Model& model, std::span<const int> tops);

// Removes the meshes of those nodes and all below them. The nodes remain, and still move what follows them.
void Hide(std::span<const int> nodes, Model& model);

// Adds all of `item` but its clips, with its top nodes below `parent`.
void AppendModel(const Model& item, int parent, Model& model);

// Makes `item` a child of `node`, and places it there by `grip`. It inherits the node's scale, unless that is
// so far from 1 that it can only be converting the rig's units.
void Attach(const Model& item, int node, Model& model, const glm::dmat4& grip = glm::dmat4(1));

}  // namespace kiln
