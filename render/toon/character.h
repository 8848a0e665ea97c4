#pragma once

#include <map>
#include <string>
#include <tuple>

#include "render/geometry/animation.h"
#include "render/toon/bones.h"

namespace kiln {

// The actions that every character can be asked to play.
inline constexpr std::array kActionNames = {"idle",  "swing", "thrust", "slam",
                                            "shoot", "cast",  "flinch", "run"};

// A clip, and the moment at which its blow lands or its shot leaves.
struct Action {
  Clip clip;
  double impact = 0;
  // Whether it sweeps from left to right.
  bool backhand = false;
};

// A model that plays its actions on the spot, with its front to the south and its feet on the origin.
class Character {
 public:
  // Poses are kept for reuse, so time moves in steps of this many to a second.
  static constexpr int kStepsPerSecond = 60;

  // `placement` takes the model to tiles. An action that is missing holds the idle pose. A closed model
  // never shows the back of a triangle, so those need not be drawn.
  Character(Model model, const glm::dmat4& placement, std::map<std::string, Action> actions,
            bool is_closed = false, BoneRoles roles = {});
  Character(const Character&) = delete;

  double SecondsOf(const std::string& action) const;
  double ImpactOf(const std::string& action) const;
  bool IsBackhand(const std::string& action) const {
    return actions_.contains(action) && actions_.at(action).backhand;
  }
  // Returns the pose in glTF's axes. Actions other than idle and run ease out of the idle pose and back in.
  Surface Posed(const std::string& action, int step) const;
  // Returns whether it has a bone of this role or name. The next function stands something in for any other.
  bool HasBone(const std::string& name) const { return FindBone(name, roles_, model_).has_value(); }
  // Returns where a bone is in that pose, in tiles from the feet: forward, to the right and up.
  glm::vec3 BoneAt(const std::string& name, const std::string& action, int step) const;
  std::vector<std::string> BoneNames() const;
  const glm::dmat4& placement() const { return placement_; }
  bool is_closed() const { return is_closed_; }

 private:
  Pose PoseOf(const std::string& action, double seconds) const;
  Pose EasedPose(const std::string& action, int step) const;

  Model model_;
  glm::dmat4 placement_;
  bool is_closed_;
  std::map<std::string, Action> actions_;
  std::map<std::string, Player> players_;
  BoneRoles roles_;
  // The places that have been asked for, by bone, action and step. A trail asks for each many times.
  mutable std::map<std::tuple<std::string, std::string, int>, glm::vec3> bone_places_;
};

// Returns when `node` moves fastest, which is about when a blow lands, or with no node, 40% of the way in.
double GuessImpact(const Model& model, const Clip& clip, int node);

// Returns whether `node` is moving to the model's right at that time.
bool MovesRight(const Model& model, const Clip& clip, int node, double seconds);

}  // namespace kiln
