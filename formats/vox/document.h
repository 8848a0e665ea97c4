// What a MagicaVoxel file holds. Its axes are x to the right, y away from the viewer and z up.
#pragma once

#include <glm/mat4x4.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/problems.h"
#include "image/image.h"

namespace kiln::vox {

using Attributes = std::map<std::string, std::string>;

struct Volume {
  glm::ivec3 extent() const { return voxels.empty() ? glm::ivec3(0) : high - low; }

  glm::ivec3 size{0};
  // Four bytes for each voxel: x, y and z, which are within the size, and its index in the palette.
  std::string_view voxels;
  // The corners of the box around its voxels, which is often much smaller than its size.
  glm::ivec3 low{256};
  glm::ivec3 high{0};
};

// A transform, a group or a shape.
struct SceneNode {
  std::string name;
  bool is_hidden = false;
  int layer = -1;
  glm::dmat4 transform{1};
  // These are keys of Document::nodes and an index of its volumes, and have not been checked.
  std::vector<int> children;
  std::optional<int> volume;
};

struct Document {
  // Returns the name of the material for a palette index. All plain colours share one.
  std::string MaterialName(int index) const;

  std::vector<Volume> volumes;
  // The root's key is 0. Old files have no nodes.
  std::map<int, SceneNode> nodes;
  std::map<int, Attributes> layers;
  // Index 0 is empty space.
  std::array<Rgba, 256> palette;
  // By palette index, for those that are not plain.
  std::map<int, Attributes> materials;
};

// `bytes` is not trusted, and must outlive the document. Returns nothing after an error.
std::optional<Document> ReadDocument(std::string_view bytes, const std::string& file, Problems& problems);

}  // namespace kiln::vox
