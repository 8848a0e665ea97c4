// The points of a character that an effect can hang from. docs/effects.md lists their roles.
#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "render/geometry/model.h"

namespace kiln {

// A point that moves with a node, or with kNone stays where it is in the model.
struct BonePoint {
  int node = kNone;
  glm::dvec3 local{0};
};

using BoneRoles = std::map<std::string, BonePoint>;

// A role, and where a standing human has it: forward, to the right and up, in tiles.
struct UsualBone {
  std::string_view role;
  glm::vec3 place;
};

inline constexpr std::array<UsualBone, 12> kBoneRoles = {{{"body", {0, 0, 1.05}},
                                                          {"ground", {0, 0, 0}},
                                                          {"hips", {0, 0, 0.9}},
                                                          {"head", {0, 0, 1.45}},
                                                          {"eyes", {0.15, 0, 1.6}},
                                                          {"crown", {0, 0, 1.8}},
                                                          {"hand", {0.5, 0.2, 1.1}},
                                                          {"weapon_tip", {0.5, 0.2, 1.1}},
                                                          {"right_hand", {0.5, 0.2, 1.1}},
                                                          {"left_hand", {0.3, -0.3, 1}},
                                                          {"right_foot", {0, 0.15, 0.05}},
                                                          {"left_foot", {0, -0.15, 0.05}}}};

// Returns the roles that a model has. `hand` is the node that holds its weapon, or kNone. `ground` is the
// point under its feet, and `height` how far it reaches above that, both in its own units.
BoneRoles FindBoneRoles(const Model& model, int hand, const glm::dvec3& ground, double height);

// Finds a role or a node. If neither has just that name, letter case and a node's namespace are ignored.
std::optional<BonePoint> FindBone(const std::string& name, const BoneRoles& roles, const Model& model);

// Returns a role's usual place, or for any other name the body's.
glm::vec3 UsualPlaceOf(const std::string& role);

}  // namespace kiln
