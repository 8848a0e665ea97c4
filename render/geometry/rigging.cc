#include "render/geometry/rigging.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

#include "render/geometry/pose.h"

namespace kiln {
namespace {

// An artist's scale is within this factor of 1. Beyond it lie inches and centimetres.
constexpr double kLargestArtisticScale = 20;

int Shifted(int index, size_t by) { return index == kNone ? kNone : index + static_cast<int>(by); }

// Returns the node that an attached item hangs from. Rigs often hide their bones and placeholders, so the
// item follows only the visibility of a node that shows at rest.
Node SocketNode(const Model& model, int node, const glm::dmat4& grip) {
  const Pose rest = RestPose(model);
  const double scale = std::cbrt(std::abs(glm::determinant(WorldTransforms(model, rest)[node])));
  const bool converts = scale > 0 && std::max(scale, 1 / scale) > kLargestArtisticScale;
  return {.parent = node,
          .local = glm::scale(glm::dmat4(1), glm::dvec3(converts ? 1 / scale : 1)) * grip,
          .inherits_visibility = VisibleNodes(model, rest)[node]};
}

}  // namespace

int FindNode(const Model& model, std::string_view name) {
  for (int i = 0; i < std::ssize(model.nodes); ++i) {
    if (model.nodes[i].name == name) return i;
  }
  return kNone;
}

std::vector<bool> Subtrees(const Model& model, std::span<const int> tops) {
  std::vector<bool> inside(model.nodes.size());
  for (const int top : tops) inside[top] = true;
  for (const int index : model.order) {
    const int parent = model.nodes[index].parent;
    if (parent != kNone && inside[parent]) inside[index] = true;
  }
  return inside;
}

void Hide(std::span<const int> nodes, Model& model) {
  const std::vector<bool> hidden = Subtrees(model, nodes);
  for (size_t i = 0; i < hidden.size(); ++i) {
    if (hidden[i]) model.nodes[i].mesh = kNone;
  }
}

void AppendModel(const Model& item, int parent, Model& model) {
  const size_t first_node = model.nodes.size();
  for (Node added : item.nodes) {
    added.parent = added.parent == kNone ? parent : Shifted(added.parent, first_node);
    added.mesh = Shifted(added.mesh, model.meshes.size());
    added.skin = Shifted(added.skin, model.skins.size());
    model.nodes.push_back(std::move(added));
  }
  for (const int index : item.order) model.order.push_back(Shifted(index, first_node));
  for (const Mesh& mesh : item.meshes) {
    for (Primitive& primitive : model.meshes.emplace_back(mesh).primitives) {
      primitive.material = Shifted(primitive.material, model.materials.size());
    }
  }
  for (const Skin& skin : item.skins) {
    for (int& joint : model.skins.emplace_back(skin).joints) joint = Shifted(joint, first_node);
  }
  model.materials.insert(model.materials.end(), item.materials.begin(), item.materials.end());
}

void Attach(const Model& item, int node, Model& model, const glm::dmat4& grip) {
  const int socket = static_cast<int>(model.nodes.size());
  model.nodes.push_back(SocketNode(model, node, grip));
  model.nodes.back().rest = Trs::Of(model.nodes.back().local);
  model.order.push_back(socket);
  AppendModel(item, socket, model);
}

}  // namespace kiln
