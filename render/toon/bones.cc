#include "render/toon/bones.h"

#include <absl/strings/str_replace.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

#include "base/text.h"
#include "render/geometry/humanoid.h"
#include "render/geometry/pose.h"
#include "render/geometry/rigging.h"

namespace kiln {
namespace {

// Returns the vertices of the rigid meshes at and below a node.
std::vector<glm::dvec3> VerticesHeldBy(int node, const Model& model, const std::vector<glm::dmat4>& worlds) {
  const std::vector<bool> is_held = Subtrees(model, {&node, 1});
  const std::vector<bool> is_visible = VisibleNodes(model, RestPose(model));
  std::vector<glm::dvec3> vertices;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const Node& held = model.nodes[i];
    if (!is_held[i] || !is_visible[i] || held.mesh == kNone || held.skin != kNone) continue;
    for (const Primitive& primitive : model.meshes[held.mesh].primitives) {
      for (const glm::vec3& position : primitive.positions)
        vertices.emplace_back(worlds[i] * glm::dvec4(position, 1));
    }
  }
  return vertices;
}

// Returns the middle of a weapon's far end, since the farthest vertex itself may be the corner of an axe.
glm::dvec3 TipOf(const std::vector<glm::dvec3>& weapon, const glm::dvec3& grip) {
  constexpr double kEndShare = 0.9;
  const auto reach_of = [&](const glm::dvec3& vertex) { return glm::distance(vertex, grip); };
  const glm::dvec3 farthest = std::ranges::max(weapon, {}, reach_of) - grip;
  Box end;
  for (const glm::dvec3& vertex : weapon) {
    if (glm::dot(vertex - grip, farthest) >= kEndShare * glm::dot(farthest, farthest)) end.Include(vertex);
  }
  return (end.low + end.high) / 2.0;
}

}  // namespace

BoneRoles FindBoneRoles(const Model& model, int hand, const glm::dvec3& ground, double height) {
  using enum BodyPart;
  using enum BodySide;
  const Humanoid rig = FindHumanoid(model);
  const std::vector<glm::dmat4> worlds = WorldTransforms(model, RestPose(model));
  const auto carried = [&](int node, const glm::dvec3& place) {
    // A node that is scaled to nothing can carry no point.
    if (node == kNone || glm::determinant(worlds[node]) == 0) return BonePoint{kNone, place};
    return BonePoint{node, glm::inverse(worlds[node]) * glm::dvec4(place, 1)};
  };
  BoneRoles roles = {{"ground", {kNone, ground}}};
  for (const auto& [name, role] : {std::pair("hips", BoneRole{kHips}),
                                   {"head", {kHead}},
                                   {"right_hand", {kHand, kRight}},
                                   {"left_hand", {kHand, kLeft}},
                                   {"right_foot", {kFoot, kRight}},
                                   {"left_foot", {kFoot, kLeft}}}) {
    if (rig.contains(role)) roles[name] = {rig.at(role).front()};
  }
  const int spine = rig.contains({kSpine}) ? rig.at({kSpine}).back() : kNone;
  const int head = roles.contains("head") ? roles["head"].node : kNone;
  const glm::dvec3 top = ground + glm::dvec3(0, height, 0);
  const glm::dvec3 neck = head != kNone ? glm::dvec3(worlds[head][3]) : glm::mix(ground, top, 0.8);
  roles["body"] = carried(spine, glm::mix(ground, neck, 0.75));
  roles["crown"] = carried(head, {neck.x, top.y, neck.z});
  roles["eyes"] = carried(head, neck + (top.y - neck.y) * glm::dvec3(0, 0.4, 0.4));
  if (hand == kNone) return roles;
  roles["hand"] = roles["weapon_tip"] = {hand};
  if (const std::vector<glm::dvec3> weapon = VerticesHeldBy(hand, model, worlds); !weapon.empty())
    roles["weapon_tip"] = carried(hand, TipOf(weapon, worlds[hand][3]));
  return roles;
}

std::optional<BonePoint> FindBone(const std::string& name, const BoneRoles& roles, const Model& model) {
  if (roles.contains(name)) return roles.at(name);
  if (const int node = FindNode(model, name); node != kNone) return BonePoint{node};
  const std::string role = absl::StrReplaceAll(AsciiLower(name), {{" ", "_"}, {"-", "_"}});
  if (roles.contains(role)) return roles.at(role);
  const auto node = std::ranges::find(model.nodes, PlainBoneName(name),
                                      [](const Node& each) { return PlainBoneName(each.name); });
  if (node == model.nodes.end()) return std::nullopt;
  return BonePoint{static_cast<int>(node - model.nodes.begin())};
}

glm::vec3 UsualPlaceOf(const std::string& role) {
  const auto* found = std::ranges::find(kBoneRoles, role, &UsualBone::role);
  return (found != kBoneRoles.end() ? *found : kBoneRoles.front()).place;
}

}  // namespace kiln
