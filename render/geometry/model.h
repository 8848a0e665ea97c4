// A model as its file describes it, in glTF's axes. Readers guarantee that every index is in range, that the
// arrays of a primitive are empty or as long as its positions, and that the nodes form a forest.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "render/geometry/clip.h"
#include "render/geometry/material.h"

namespace kiln {

inline constexpr int kNone = -1;

// Offsets that are added to a primitive's vertices, in proportion to a weight.
struct MorphTarget {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> colors;
  std::map<int, std::vector<glm::vec2>> uv_sets;
};

// Up to four joints that move each vertex.
struct Influences {
  std::vector<glm::ivec4> joints;
  std::vector<glm::vec4> weights;
};

// Triangles of one material, anticlockwise from outside. It has every UV set that its material reads.
struct Primitive {
  int material = 0;
  std::vector<uint32_t> indices;
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> tangents;
  std::vector<glm::vec4> colors;
  std::map<int, std::vector<glm::vec2>> uv_sets;
  std::vector<Influences> influences;
  // How each vertex is skinned, from 0 for linear to 1 for dual quaternions. It is empty if all are linear.
  std::vector<float> dual_quaternion_shares;
  std::vector<MorphTarget> targets;
};

struct Mesh {
  std::vector<Primitive> primitives;
};

struct Skin {
  std::vector<int> joints;
  std::vector<glm::mat4> inverse_binds;
};

// A transform as translation, rotation and scale, which are the parts that clips animate.
struct Trs {
  // Decomposes a matrix. Any shear is lost.
  static Trs Of(const glm::dmat4& matrix);
  glm::dmat4 Matrix() const;
  glm::dquat Turn() const {
    return glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  }

  glm::dvec3 translation{0};
  // A quaternion: x, y, z, w.
  glm::dvec4 rotation{0, 0, 0, 1};
  glm::dvec3 scale{1};
};

// How a parent's scale reaches a child. In every case it moves the child's origin. Only FBX has the last two.
enum class ScaleInheritance {
  // The transforms are multiplied, so a child that is turned is sheared.
  kWhole,
  // The child is scaled as much along its own axes.
  kAlongOwnAxes,
  // The parent's own scale is left out, as Maya's joints have it.
  kCompensated,
};

struct Node {
  std::string name;
  int parent = kNone;
  glm::dmat4 local{1};
  // `local` in parts, for a clip that animates only some of them.
  Trs rest;
  ScaleInheritance scale_inheritance = ScaleInheritance::kWhole;
  // This is also kNone for a node outside the scenes that were read.
  int mesh = kNone;
  int skin = kNone;
  std::vector<float> morph_weights;
  // If there are any, the mesh is drawn once with each of these transforms, relative to the node.
  std::vector<glm::mat4> instances;
  // If false, neither this node nor any below it is drawn, until a clip shows it.
  bool visible = true;
  // If false, the node is drawn even while its parent is hidden.
  bool inherits_visibility = true;
  // Which of a humanoid's bones a VRM file says that it is, such as "leftUpperArm".
  std::string vrm_bone;
};

struct Model {
  std::vector<Node> nodes;
  // Every node, each after its parent.
  std::vector<int> order;
  std::vector<Mesh> meshes;
  std::vector<Skin> skins;
  std::vector<Material> materials;
  // The top nodes of each scene that was read.
  std::vector<std::vector<int>> scenes;
  // All of the file's clips, if any were asked for. Those that were not asked for have no curves.
  std::vector<Clip> clips;
  // The names of all the file's material variants, whichever one is in use.
  std::vector<std::string> variants;
};

}  // namespace kiln
