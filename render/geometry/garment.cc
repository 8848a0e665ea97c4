#include "render/geometry/garment.h"

#include <glm/matrix.hpp>

#include <algorithm>

#include "render/geometry/bone_map.h"
#include "render/geometry/pose.h"
#include "render/geometry/rigging.h"

namespace kiln {
namespace {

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
    is_skeleton = !garment.skins.empty() || (!joints.empty() && glm::length(box.size()) > 1e-3);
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
    if (!is_skeleton) return absl::InvalidArgumentError("it has no skin");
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
  // An item may share the name of the body's top node by chance.
  bool is_skeleton = false;
  double slack = 0;
  bool coincides = false;
};

}  // namespace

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
