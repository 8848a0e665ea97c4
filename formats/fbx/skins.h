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
  // By node: its transform to the model's space, at rest.
  std::vector<glm::dmat4> rest;
};

// Gives `built` the influences of the geometry's skin, and returns that skin. Nothing if no bone moves the
// geometry. `node` draws it, after the geometric transform `offset`.
std::optional<Skin> ReadSkin(const Object& geometry, int node, const glm::dmat4& offset,
                             const Skeleton& skeleton, Arrays& arrays, ModelBuilder::Built& built);

}  // namespace kiln::fbx
