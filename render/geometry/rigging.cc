#include "render/geometry/rigging.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

#include "render/geometry/bone_map.h"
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

// Adds all of `item` but its clips, with its top nodes below `parent`.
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

// How a garment's skeleton lies on a body's.
struct GarmentFit {
  // Joints that are within this share of the skeleton's size are in the same place.
  static constexpr double kSamePlace = 0.02;

  GarmentFit(const Model& its_garment, const Model& its_body)
      : garment(its_garment), body(its_body), bones(FindNamesakes(body, garment)) {
    Box box;
    for (const int node : garment.order) {
      if (bones[node] == kNone || garment.nodes[node].mesh != kNone) continue;
      joints.push_back(node);
      box.Include(body_world[bones[node]][3]);
    }
    slack = kSamePlace * std::max(glm::length(box.size()), 1e-3);
    coincides = std::ranges::all_of(joints, [&](int joint) {
      return glm::distance(world[joint][3], body_world[bones[joint]][3]) < slack;
    });
  }

  // If the joints coincide, the bones' axes may differ. Otherwise the two must be one rig in two poses.
  glm::dmat4 LocalOf(int joint) const {
    return coincides ? glm::inverse(body_world[bones[joint]]) * world[joint] : glm::dmat4(1);
  }

  absl::Status Check() const {
    if (joints.empty()) return absl::InvalidArgumentError("none of its bones is named as one of the body's");
    const std::vector<bool> follows = Subtrees(garment, joints);
    for (const Skin& skin : garment.skins) {
      for (const int joint : skin.joints) {
        const std::string& name = garment.nodes[joint].name;
        if (bones[joint] == kNone && (!follows[joint] || IsMainBone(name)))
          return absl::InvalidArgumentError("the body has no bone named \"" + name + '"');
      }
    }
    // Only the hips may have moved from their parent.
    const auto has_other_offset = [&](int joint) {
      const int parent = garment.nodes[joint].parent;
      if (parent == kNone || bones[parent] == kNone) return false;
      const glm::dvec4 place = body_world[bones[parent]] * garment.nodes[joint].local[3];
      return glm::distance(place, body_world[bones[joint]][3]) > slack;
    };
    if (coincides ||
        std::ranges::count_if(joints, has_other_offset) < std::min<int>(2, std::ssize(joints) - 1))
      return absl::OkStatus();
    return absl::InvalidArgumentError("its joints are not where the body's are");
  }

  static bool IsMainBone(const std::string& name) {
    return std::ranges::count(MainRoles(), RoleOfName(name)) > 0;
  }

  const Model& garment;
  const Model& body;
  // For each of the garment's nodes, the body's of that name.
  std::vector<int> bones;
  // The garment's nodes that follow one of those.
  std::vector<int> joints;
  std::vector<glm::dmat4> world = WorldTransforms(garment, RestPose(garment));
  std::vector<glm::dmat4> body_world = WorldTransforms(body, RestPose(body));
  double slack = 0;
  bool coincides = false;
};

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

void Attach(const Model& item, int node, Model& model, const glm::dmat4& grip) {
  const int socket = static_cast<int>(model.nodes.size());
  model.nodes.push_back(SocketNode(model, node, grip));
  model.nodes.back().rest = Trs::Of(model.nodes.back().local);
  model.order.push_back(socket);
  AppendModel(item, socket, model);
}

absl::Status Wear(const Model& garment, Model& model) {
  const GarmentFit fit(garment, model);
  KILN_RETURN_IF_ERROR(fit.Check());
  const size_t first_node = model.nodes.size();
  AppendModel(garment, kNone, model);
  for (const int joint : fit.joints) {
    Node& node = model.nodes[first_node + joint];
    node.parent = fit.bones[joint];
    node.local = fit.LocalOf(joint);
    node.rest = Trs::Of(node.local);
    node.scale_inheritance = ScaleInheritance::kWhole;
    node.inherits_visibility = false;
  }
  return absl::OkStatus();
}

}  // namespace kiln
