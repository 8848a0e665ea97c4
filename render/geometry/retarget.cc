#include "render/geometry/retarget.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

#include "render/geometry/animation.h"
#include "render/geometry/posture.h"

namespace kiln {
namespace {

// The keys of 24, 30 and 60 frames a second all fall on these.
constexpr double kKeysPerSecond = 120;

double IntervalsOf(const Player& player) { return std::ceil(player.seconds() * kKeysPerSecond - 1e-3); }

glm::dquat TurnOf(const glm::dmat4& matrix) { return Trs::Of(matrix).Turn(); }

// A model at rest, in the axes of an upright body.
struct RestFrames {
  RestFrames(const Model& model, const Humanoid& rig) : world(WorldTransforms(model, RestPose(model))) {
    if (!rig.empty()) to_upright = UprightAxes(rig, world);
    for (glm::dmat4& frame : world) bones.push_back({.place = (frame = to_upright * frame)[3]});
  }

  glm::dmat4 to_upright{1};
  std::vector<glm::dmat4> world;
  Posture bones;
};

// Makes a curve that only wavers by rounding hold its first value, so that it does not count as motion.
void DropNoise(Curve& curve) {
  const size_t size = curve.values.size() / curve.times.size();
  const float noise =
      1e-6F *
      std::max(std::abs(std::ranges::max(curve.values, {}, [](float value) { return std::abs(value); })),
               1.0F);
  for (size_t i = size; i < curve.values.size(); ++i) {
    if (std::abs(curve.values[i] - curve.values[i % size]) > noise) return;
  }
  curve.times.resize(1);
  curve.values.resize(size);
  curve.times.shrink_to_fit();
  curve.values.shrink_to_fit();
}

class Retargeter {
 public:
  Retargeter(const Model& donor, const Model& model, const BoneMap& map)
      : donor_(donor), model_(model), map_(map), from_(donor, map.donor), to_(model, map.model) {
    for (size_t node = 0; node < model.nodes.size(); ++node)
      carriers_.push_back(
          FindAncestor(model, static_cast<int>(node), [&](int each) { return IsDriven(each); }));
    has_role_.resize(model.nodes.size());
    for (const auto& [role, bones] : map.model) {
      for (const int bone : bones) has_role_[bone] = true;
    }
    if (!map.model.empty())
      poser_.emplace(HumanoidBody{map.donor, from_.bones}, HumanoidBody{map.model, to_.bones}, map.sources);
    scale_ = poser_ ? poser_->scale() : ScaleOfBones();
  }

  // Returns the curves of translation, rotation and scale.
  std::vector<Curve> Resample(const Clip& clip) const {
    const Player player(donor_, clip, /*in_place=*/false);
    const auto intervals = static_cast<int>(IntervalsOf(player));
    std::vector<Curve> curves;
    for (const int node : model_.order) {
      using enum Curve::Property;
      if (IsDriven(node))
        curves.insert(curves.end(), {{node, kTranslation}, {node, kRotation}, {node, kScale}});
    }
    for (int key = 0; key <= intervals; ++key) {
      const double time = player.seconds() * key / std::max(intervals, 1);
      const Pose pose = player.At(time);
      const Posture posture = Follow(pose);
      for (size_t i = 0; i < curves.size(); i += 3) {
        const Trs local = LocalOf(curves[i].node, posture, pose);
        AddKey(player.start() + time, local.translation, curves[i]);
        AddKey(player.start() + time, local.rotation, curves[i + 1]);
        AddKey(player.start() + time, local.scale, curves[i + 2]);
      }
    }
    std::ranges::for_each(curves, DropNoise);
    return curves;
  }

 private:
  static void AddKey(double time, const auto& value, Curve& curve) {
    curve.times.push_back(static_cast<float>(time));
    for (int i = 0; i < value.length(); ++i) curve.values.push_back(static_cast<float>(value[i]));
  }

  // A node that is scaled to nothing at rest has no axes to go by.
  bool IsDriven(int node) const {
    const int source = map_.sources[node];
    return source != kNone && glm::determinant(to_.world[node]) != 0 &&
           glm::determinant(from_.world[source]) != 0;
  }

  // Compares the lengths of the bones or, if they have none, their heights.
  double ScaleOfBones() const {
    glm::dvec2 lengths(0);
    glm::dvec2 heights(0);
    for (const int node : model_.order) {
      if (!IsDriven(node)) continue;
      const glm::dvec3 own = to_.bones[node].place;
      const glm::dvec3 theirs = from_.bones[map_.sources[node]].place;
      heights += glm::dvec2(own.y, theirs.y);
      if (const int carrier = carriers_[node]; carrier != kNone) {
        lengths += glm::dvec2(glm::distance(own, to_.bones[carrier].place),
                              glm::distance(theirs, from_.bones[map_.sources[carrier]].place));
      }
    }
    for (const glm::dvec2 sizes : {lengths, heights}) {
      if (sizes.x > 1e-6 && sizes.y > 1e-6) return sizes.x / sizes.y;
    }
    return 1;
  }

  Posture Follow(const Pose& pose) const {
    const std::vector<glm::dmat4> world = WorldTransforms(donor_, pose);
    Posture theirs(world.size());
    for (size_t i = 0; i < world.size(); ++i) {
      const glm::dmat4 frame = from_.to_upright * world[i];
      theirs[i] = {TurnOf(frame * glm::inverse(from_.world[i])), frame[3]};
    }
    Posture own = poser_ ? poser_->Follow(theirs) : to_.bones;
    for (const int node : model_.order) {
      if (IsDriven(node) && !has_role_[node]) own[node] = FollowByName(node, theirs, own);
    }
    return own;
  }

  // A bone with no role, such as a tail's, turns and slides on its carrier as its source does on its own.
  BoneMotion FollowByName(int node, const Posture& theirs, const Posture& own) const {
    const int source = map_.sources[node];
    const int carrier = carriers_[node];
    const int their_carrier = carrier == kNone ? kNone : map_.sources[carrier];
    const glm::dvec3 slide =
        theirs[source].place - Carried(from_.bones[source].place, their_carrier, from_.bones, theirs);
    // What a carrier turns beyond its source, as from an A pose to a T pose, its bones turn too.
    const glm::dquat extra =
        carrier == kNone ? kNoTurn : glm::inverse(theirs[their_carrier].turn) * own[carrier].turn;
    return {theirs[source].turn * extra,
            Carried(to_.bones[node].place, carrier, to_.bones, own) + scale_ * slide};
  }

  // Returns the transform that takes a node from where it rests to where the posture has it.
  glm::dmat4 MotionOf(int node, const Posture& posture) const {
    if (node == kNone) return glm::dmat4(1);
    return glm::translate(
        glm::translate(glm::dmat4(1), posture[node].place) * glm::mat4_cast(posture[node].turn),
        -to_.bones[node].place);
  }

  Trs LocalOf(int node, const Posture& posture, const Pose& donor_pose) const {
    const int parent = model_.nodes[node].parent;
    const glm::dmat4& frame = parent == kNone ? to_.to_upright : to_.world[parent];
    const glm::dmat4 motion = glm::inverse(frame) * glm::inverse(MotionOf(carriers_[node], posture)) *
                              MotionOf(node, posture) * frame;
    Trs local = model_.nodes[node].rest;
    const glm::dquat turn = TurnOf(motion) * local.Turn();
    local.rotation = {turn.x, turn.y, turn.z, turn.w};
    local.translation = motion * glm::dvec4(local.translation, 1);
    // Axes differ between rigs, so only a change of overall size carries over. The body keeps its own.
    const int source = map_.sources[node];
    if (!has_role_[node])
      local.scale *= std::cbrt(std::abs(glm::determinant(donor_pose.locals[source]) /
                                        glm::determinant(donor_.nodes[source].local)));
    return local;
  }

  const Model& donor_;
  const Model& model_;
  const BoneMap& map_;
  RestFrames from_;
  RestFrames to_;
  // For each of the model's nodes, the nearest driven one above it, and whether it is a humanoid's bone.
  std::vector<int> carriers_;
  std::vector<bool> has_role_;
  std::optional<HumanoidPoser> poser_;
  double scale_ = 1;
};

}  // namespace

double KeysToRetarget(const Clip& clip, const Model& donor, const Model& model, const BoneMap& map) {
  if (IsSameRig(clip, donor, model, map)) return 0;
  return (IntervalsOf(Player(donor, clip, /*in_place=*/false)) + 1) *
         static_cast<double>(std::max(donor.nodes.size(), model.nodes.size()));
}

Clip Retarget(const Clip& clip, const Model& donor, const Model& model, const BoneMap& map) {
  const bool is_same_rig = IsSameRig(clip, donor, model, map);
  Clip borrowed{clip.name};
  if (!is_same_rig) borrowed.curves = Retargeter(donor, model, map).Resample(clip);
  for (const Curve& curve : clip.curves) {
    const auto found = std::ranges::find(map.namesakes, curve.node);
    if (found != map.namesakes.end() && (is_same_rig || !curve.IsTransform()))
      borrowed.curves.emplace_back(curve).node = static_cast<int>(found - map.namesakes.begin());
  }
  return borrowed;
}

}  // namespace kiln
