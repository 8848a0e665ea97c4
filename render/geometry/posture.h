// Puts one humanoid in the pose of another, whose proportions and rest pose may differ.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include <span>
#include <vector>

#include "render/geometry/humanoid.h"

namespace kiln {

inline constexpr glm::dquat kNoTurn(1, 0, 0, 0);

// How a bone has turned since it was at rest, and where its joint is. Both are in the model's space, so they
// do not depend on the bone's own axes.
struct BoneMotion {
  glm::dquat turn = kNoTurn;
  glm::dvec3 place{0};
};

// It has an entry for each node.
using Posture = std::vector<BoneMotion>;

// Returns where a point that moves with `bone` has gone. With kNone, it stays.
glm::dvec3 Carried(const glm::dvec3& point, int bone, const Posture& rest, const Posture& posture);

// Returns the quarter turns that make a rig stand along y, with its left along x. It has all the main roles.
glm::dmat3 UprightAxes(const Humanoid& rig, std::span<const glm::dmat4> world);

// A humanoid that has all the main roles, at rest and upright. Its rig and posture must outlive it.
struct HumanoidBody {
  HumanoidBody(const Humanoid& its_rig, const Posture& its_rest);

  glm::dvec3 JointOf(BoneRole role, const Posture& posture) const {
    return posture[rig.at(role).front()].place;
  }
  // Returns the far end of half of a limb, even if no bone marks it.
  glm::dvec3 EndOf(BoneRole half, const Posture& posture) const;
  // Returns the point between the legs' top joints. Rigs put the hips' own joint at various heights.
  glm::dvec3 SeatOf(const Posture& posture) const;
  // Returns the height of the ankle at which a foot, turned as it is, would touch the floor.
  double PlantedHeight(BodySide side, const Posture& posture) const;

  const Humanoid& rig;
  const Posture& rest;
  double leg_length = 0;
  double floor = 0;
  // The heights of the seat above the floor, when the body stands and when it lies.
  double standing = 0;
  double lying = 0;
};

class HumanoidPoser {
 public:
  // `sources` has the donor's node for each of the model's, and must outlive the poser.
  HumanoidPoser(const HumanoidBody& donor, const HumanoidBody& model, std::span<const int> sources);

  // Returns how much longer the model's legs are than the donor's.
  double scale() const { return scale_; }

  // Returns the model's posture. Its nodes that have no role stay at rest.
  Posture Follow(const Posture& donor) const;

 private:
  void AlignLimbs();
  // Moves each joint to where the bone before it carries it, and the seat to `seat`.
  void Assemble(const glm::dvec3& seat, Posture& posture) const;
  double SeatHeight(double donor_height) const;
  glm::dvec3 AnkleFor(BodySide side, const Posture& donor, const Posture& posture) const;
  // Turns a leg's halves so that it ends at `goal`. If it is straight, the knee bends forward.
  void Reach(BoneRole lower, const glm::dvec3& goal, Posture& posture) const;
  // Raises half of an arm that, being longer, would reach into the floor on which the donor's rests.
  void LiftOffFloor(BoneRole half, const Posture& donor, Posture& posture) const;

  HumanoidBody donor_;
  HumanoidBody model_;
  std::span<const int> sources_;
  double scale_;
  // The turn that takes each role from the model's rest pose to the donor's.
  std::map<BoneRole, glm::dquat> alignments_;
};

}  // namespace kiln
