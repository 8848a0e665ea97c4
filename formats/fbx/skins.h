#pragma once

#include <map>
#include <optional>

#include "formats/fbx/arrays.h"
#include "formats/model/model_builder.h"

namespace kiln::fbx {

// What a skin needs to know of the model's nodes.
struct Skeleton {
  // The index of each Model's node.
  std::map<const Object*, int> nodes;
  // Each node's transform to the model's space, at rest.
  std::vector<glm::dmat4> rest;
};

// Adds the influences of the geometry's skin to `built`, and returns that skin, or nothing if no bone moves
// the geometry. `node` draws the geometry, after the geometric transform `offset`.
std::optional<Skin> ReadSkin(const Object& geometry, int node, const glm::dmat4& offset,
                             const Skeleton& skeleton, Arrays& arrays, ModelBuilder::BuiltMesh& built);

}  // namespace kiln::fbx
