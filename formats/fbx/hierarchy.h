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
  // Whether it has geometry that shows at rest or may in a clip. Collision hulls and later LODs never show.
  bool drawn = false;
};

// Returns every node, each after its parent. A node that is its own ancestor is an error, and is left out.
std::vector<SceneNode> ListNodes(const Document& document);

// Returns the animation stacks that move anything. Each is a clip.
std::vector<const Object*> ListStacks(const Document& document);

}  // namespace kiln::fbx
