#include "render/toon/character.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace kiln {
namespace {

constexpr double kEaseSeconds = 0.1;

glm::dmat4 Blend(const glm::dmat4& from, const glm::dmat4& to, double share) {
  if (from == to) return to;
  const Trs a = Trs::Of(from);
  const Trs b = Trs::Of(to);
  const glm::dvec4 rotation =
      glm::mix(a.rotation, glm::dot(a.rotation, b.rotation) < 0 ? -b.rotation : b.rotation, share);
  return Trs{glm::mix(a.translation, b.translation, share), glm::normalize(rotation),
             glm::mix(a.scale, b.scale, share)}
      .Matrix();
}

}  // namespace

Character::Character(Model model, const glm::dmat4& placement, std::map<std::string, Action> actions,
                     bool is_closed, BoneRoles roles)
    : model_(std::move(model)),
      placement_(placement),
      is_closed_(is_closed),
      actions_(std::move(actions)),
      roles_(std::move(roles)) {
  for (const auto& [name, action] : actions_)
    players_.try_emplace(name, model_, action.clip, /*in_place=*/name == "run");
}

double Character::SecondsOf(const std::string& action) const {
  return players_.contains(action) ? players_.at(action).seconds() : 0;
}

double Character::ImpactOf(const std::string& action) const {
  return actions_.contains(action) ? actions_.at(action).impact : 0;
}

Pose Character::PoseOf(const std::string& action, double seconds) const {
  if (players_.contains(action)) return players_.at(action).At(seconds);
  return action == "idle" ? RestPose(model_) : PoseOf("idle", 0);
}

Pose Character::EasedPose(const std::string& action, int step) const {
  const double seconds = 1.0 * step / kStepsPerSecond;
  Pose pose = PoseOf(action, seconds);
  // A flinch starts with a jolt.
  const double eased_in = action == "flinch" ? 1 : seconds / kEaseSeconds;
  const double share = std::clamp(std::min(eased_in, (SecondsOf(action) - seconds) / kEaseSeconds), 0.0, 1.0);
  if (share < 1 && action != "idle" && action != "run") {
    const Pose idle = PoseOf("idle", 0);
    for (size_t i = 0; i < pose.locals.size(); ++i)
      pose.locals[i] = Blend(idle.locals[i], pose.locals[i], share);
  }
  return pose;
}

Surface Character::Posed(const std::string& action, int step) const {
  return Flatten(model_, EasedPose(action, step));
}

glm::vec3 Character::BoneAt(const std::string& name, const std::string& action, int step) const {
  const auto [entry, is_new] = bone_places_.try_emplace({name, action, step});
  if (!is_new) return entry->second;
  const std::optional<BonePoint> bone = FindBone(name, roles_, model_);
  if (!bone) return entry->second = UsualPlaceOf(name);
  const glm::dmat4 to_model =
      bone->node == kNone ? glm::dmat4(1) : WorldTransforms(model_, EasedPose(action, step))[bone->node];
  const glm::dvec4 place = placement_ * to_model * glm::dvec4(bone->local, 1);
  return entry->second = {place.z, -place.x, place.y};
}

std::vector<std::string> Character::BoneNames() const {
  std::vector<std::string> names;
  for (const auto& [role, bone] : roles_) names.push_back(role);
  for (const Node& node : model_.nodes) {
    if (!node.name.empty() && !roles_.contains(node.name)) names.push_back(node.name);
  }
  return names;
}

double GuessImpact(const Model& model, const Clip& clip, int node) {
  constexpr int kSamples = 40;
  const Player player(model, clip, /*in_place=*/false);
  double impact = 0.4 * player.seconds();
  if (node == kNone) return impact;
  const auto place_at = [&](int sample) {
    return WorldTransforms(model, player.At(player.seconds() * sample / kSamples))[node][3];
  };
  double longest = 0;
  for (int sample = kSamples / 8; sample < kSamples * 3 / 4; ++sample) {
    const glm::dvec4 move = place_at(sample + 1) - place_at(sample);
    // Drawing back may be as quick as striking, so forward counts for more.
    const double length = glm::length(move) + 0.5 * move.z;
    if (length > longest) impact = player.seconds() * (sample + 1) / kSamples;
    longest = std::max(longest, length);
  }
  return impact;
}

bool MovesRight(const Model& model, const Clip& clip, int node, double seconds) {
  const Player player(model, clip, /*in_place=*/false);
  const auto leftward = [&](double at) { return WorldTransforms(model, player.At(at))[node][3].x; };
  return node != kNone && leftward(seconds + 0.05) < leftward(seconds - 0.05);
}

}  // namespace kiln
