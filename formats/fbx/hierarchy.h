// What an FBX file's scene holds, as far as that can be told without decoding an array.
#pragma once

#include <vector>

#include "formats/fbx/document.h"

namespace kiln::fbx {

struct SceneNode {
  const Object* model;
  // The index of its parent, which comes earlier, or -1.
  int parent = -1;
  // Its geometry, or null.
  const Object* geometry = nullptr;
  // Whether it shows at rest, leaving its parent aside.
  bool visible = true;
  bool inherits_visibility = true;
  // Whether it has geometry that shows at rest or may show in a clip. Collision hulls and later levels of
  // detail never do.
  bool drawn = false;
};

// Returns every node, each after its parent. Nodes that are their own ancestors are an error, and are left
// out.
std::vector<SceneNode> ListNodes(const Document& document);

// Returns the animation stacks that move anything. Each is a clip.
std::vector<const Object*> ListStacks(const Document& document);

}  // namespace kiln::fbx
