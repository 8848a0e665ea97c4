// Nodes, and what hangs on them: scenes, skins, cameras and lights.
#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>

#include <algorithm>
#include <cmath>

#include "formats/gltf/check/model_check.h"

namespace kiln::check {
namespace {

constexpr int kNoNode = -1;

// The tree of nodes. It numbers them in a walk from the top, so that a comparison tells ancestry.
class Forest {
 public:
  explicit Forest(const ModelCheck& check) : nodes_(check.root["nodes"].Count()) {
    for (int parent = 0; parent < std::ssize(nodes_); ++parent) {
      for (const JsonNode& reference : check.root["nodes"].At(parent)["children"].Elements()) {
        const int child = check.IndexOf(reference, "nodes");
        if (child == kNoNode) continue;
        if (nodes_[child].parent == kNoNode) {
          nodes_[child].parent = parent;
          nodes_[parent].children.push_back(child);
        } else if (nodes_[child].parent != parent) {
          reference.Error("bad-hierarchy",
                          fmt::format("node {} already has a parent; give it just one", child));
        }
      }
    }
    for (int top = 0; top < std::ssize(nodes_); ++top) {
      if (IsTop(top)) Walk(top);
    }
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      if (TopOf(i) != kNoNode || nodes_[i].children.empty()) continue;
      check.root["nodes"].At(i).Error("bad-hierarchy",
                                      "this node is in or below a cycle of children; break the cycle");
    }
  }

  bool IsTop(int node) const { return nodes_[node].parent == kNoNode; }
  // Returns the root above a node, or kNoNode for a node in or below a cycle.
  int TopOf(int node) const { return nodes_[node].top; }
  // Returns whether `above` is `below` or one of its ancestors.
  bool Holds(int above, int below) const {
    return nodes_[above].first <= nodes_[below].first && nodes_[below].first <= nodes_[above].last;
  }

 private:
  struct Node {
    int parent = kNoNode;
    std::vector<int> children;
    int top = kNoNode;
    int first = 0;
    int last = 0;
  };

  void Walk(int top) {
    std::vector<int> order;
    for (std::vector<int> pending = {top}; !pending.empty();) {
      Node& node = nodes_[order.emplace_back(pending.back())];
      pending.pop_back();
      node.top = top;
      node.first = node.last = ++walked_;
      pending.insert(pending.end(), node.children.begin(), node.children.end());
    }
    for (auto node = order.rbegin(); *node != top; ++node) {
      int& last = nodes_[nodes_[*node].parent].last;
      last = std::max(last, nodes_[*node].last);
    }
  }

  std::vector<Node> nodes_;
  int walked_ = 0;
};

void CheckMatrix(const JsonNode& node) {
  const JsonNode list = node["matrix"];
  if (list.Count() != 16) return;
  if (node["translation"] || node["rotation"] || node["scale"]) {
    list.Error("bad-value", "a node has a matrix, or a translation, rotation and scale; keep just one form");
  }
  glm::dmat4 matrix;
  for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = NumberOr(list.At(i), 0);
  bool is_plain = matrix[3].w == 1;
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 axis(matrix[i]);
    const glm::dvec3 next(matrix[(i + 1) % 3]);
    // No axis of length 0 passes this.
    is_plain = is_plain && matrix[i].w == 0 &&
               std::abs(glm::dot(axis, next)) < 1e-3 * glm::length(axis) * glm::length(next);
  }
  if (!is_plain)
    list.Error("bad-value", "it is more than a move, a turn and a scale; apply it to the mesh instead");
}

void CheckNode(const JsonNode& node, const ModelCheck& check) {
  CheckMatrix(node);
  double square = 0;
  for (const JsonNode& part : node["rotation"].Elements()) square += std::pow(NumberOr(part, 0), 2);
  if (node["rotation"].Count() == 4 && std::abs(std::sqrt(square) - 1) > 0.00769) {
    node["rotation"].Error("bad-value", fmt::format("its length is {:.4g}; normalise it", std::sqrt(square)));
  }
  const JsonNode primitives = check.Follow(node["mesh"], "meshes")["primitives"];
  const size_t targets = primitives.At(0)["targets"].Count();
  if (primitives && node["weights"] && node["weights"].Count() != targets) {
    node["weights"].Error("bad-value",
                          fmt::format("its mesh has {} morph targets; give a weight for each", targets));
  }
  const JsonNode skin = check.Follow(node["skin"], "skins");
  if (!skin) return;
  for (const JsonNode& primitive : primitives.Elements()) {
    if (!primitive["attributes"]["JOINTS_0"])
      node.Error("bad-value", "it has a skin, but its mesh has no joints; remove the skin");
  }
  const auto used = check.highest_joints.find(check.IndexOf(node["mesh"], "meshes"));
  if (used != check.highest_joints.end() &&
      used->second.first >= static_cast<double>(skin["joints"].Count())) {
    used->second.second.Error("bad-index",
                              fmt::format("it uses joint {} of a skin that has {}; export the model again",
                                          used->second.first, skin["joints"].Count()));
  }
}

void CheckBindMatrices(const JsonNode& skin, ModelCheck& check) {
  const JsonNode reference = skin["inverseBindMatrices"];
  const AccessorFacts* matrices = check.UseAccessor(reference, Role::kBindMatrices);
  if (matrices == nullptr) return;
  if (matrices->count < static_cast<int64_t>(skin["joints"].Count())) {
    reference.Error("bad-accessor", fmt::format("it has {} matrices for {} joints; export the model again",
                                                matrices->count, skin["joints"].Count()));
  }
  if (!ExpectFormat(*matrices, reference, {"MAT4 float"})) return;
  for (size_t i = 3; i < matrices->numbers.size(); i += 4) {
    if (matrices->numbers[i] == (i % 16 == 15 ? 1 : 0)) continue;
    return reference.Error(
        "bad-data", fmt::format("matrix {} does not end in the row 0 0 0 1; export the model again", i / 16));
  }
}

// Returns the node at the top of its joints' tree, or kNoNode.
int CheckSkin(const JsonNode& skin, const Forest& forest, ModelCheck& check) {
  CheckBindMatrices(skin, check);
  const int skeleton = check.IndexOf(skin["skeleton"], "nodes");
  std::set<int> tops;
  for (const JsonNode& reference : skin["joints"].Elements()) {
    const int joint = check.IndexOf(reference, "nodes");
    if (joint == kNoNode) continue;
    tops.insert(forest.TopOf(joint));
    if (skeleton != kNoNode && !forest.Holds(skeleton, joint)) {
      skin["skeleton"].Error("bad-hierarchy",
                             "this node is not above every joint; name one that is, or remove it");
    }
  }
  if (tops.size() > 1)
    skin["joints"].Error("bad-hierarchy", "the joints have no ancestor in common; give them one");
  return tops.size() == 1 ? *tops.begin() : kNoNode;
}

// `skinned` has, for each top node, the nodes below it that have a skin, and the top of that skin's joints.
void CheckScene(const JsonNode& scene, const Forest& forest,
                const std::multimap<int, std::pair<JsonNode, int>>& skinned, const ModelCheck& check) {
  std::set<int> tops;
  for (const JsonNode& reference : scene["nodes"].Elements()) {
    const int node = check.IndexOf(reference, "nodes");
    if (node == kNoNode) continue;
    tops.insert(node);
    if (!forest.IsTop(node))
      reference.Error("bad-hierarchy", "this node has a parent; list only top nodes in a scene");
  }
  for (const int top : tops) {
    for (auto [each, end] = skinned.equal_range(top); each != end; ++each) {
      if (tops.contains(each->second.second)) continue;
      each->second.first.Error("bad-hierarchy",
                               "it is in a scene that lacks its joints; add them to the scene");
    }
  }
}

void CheckCamera(const JsonNode& camera) {
  const std::string_view type = camera["type"].Text();
  if (camera["orthographic"] && camera["perspective"])
    camera.Error("bad-value", "it has two projections; keep one");
  if (type != "orthographic" && type != "perspective") return;
  const JsonNode lens = camera[type];
  if (!lens) Lacks(camera, type);
  if (NumberOr(lens["zfar"], INFINITY) <= NumberOr(lens["znear"], 0))
    lens.Error("bad-value", "zfar must be beyond znear");
  for (const char* key : {"xmag", "ymag"}) {
    if (NumberOr(lens[key], 1) == 0)
      lens[key].Error("bad-value", "it may not be 0; give half of the view's size");
  }
}

void CheckLight(const JsonNode& light) {
  if (light["type"].Text() != "spot") return;
  const JsonNode spot = light["spot"];
  if (!spot) Lacks(light, "spot");
  if (NumberOr(spot["outerConeAngle"], M_PI_4) <= NumberOr(spot["innerConeAngle"], 0)) {
    spot["outerConeAngle"].Error("bad-value", "it must be wider than innerConeAngle");
  }
}

}  // namespace

void CheckScenes(ModelCheck& check) {
  const Forest forest(check);
  std::vector<int> joint_tops;
  for (const JsonNode& skin : check.root["skins"].Elements())
    joint_tops.push_back(CheckSkin(skin, forest, check));
  std::multimap<int, std::pair<JsonNode, int>> skinned;
  int index = 0;
  for (const JsonNode& node : check.root["nodes"].Elements()) {
    CheckNode(node, check);
    const int skin = check.IndexOf(node["skin"], "skins");
    if (skin >= 0 && joint_tops[skin] != kNoNode)
      skinned.emplace(forest.TopOf(index), std::pair(node, joint_tops[skin]));
    ++index;
  }
  for (const JsonNode& scene : check.root["scenes"].Elements()) CheckScene(scene, forest, skinned, check);
  for (const JsonNode& camera : check.root["cameras"].Elements()) CheckCamera(camera);
  for (const JsonNode& light : check.root["extensions"]["KHR_lights_punctual"]["lights"].Elements())
    CheckLight(light);
}

}  // namespace kiln::check
