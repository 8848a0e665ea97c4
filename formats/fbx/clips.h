#pragma once

#include <span>

#include "formats/fbx/blend_shapes.h"
#include "formats/fbx/hierarchy.h"

namespace kiln::fbx {

// A node of the file, and the model's node that it became.
struct ImportedNode : SceneNode {
  int index = 0;
  std::vector<ShapeChannel> channels;
};

// Samples an animation stack into curves of glTF's kind, which start at time 0. Motion or colour that those
// cannot hold is an error.
std::vector<Curve> ReadCurves(const Object& stack, std::span<const ImportedNode> nodes, Arrays& arrays);

}  // namespace kiln::fbx
