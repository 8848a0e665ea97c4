#include "render/geometry/animation.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace kiln {
namespace {

using Numbers = std::vector<double>;

// A loop's last key is seldom an exact copy of its first, and exporters often leave that copy out. So a pose
// counts as the same within this share of a curve's swing, or a turn of about five degrees.
constexpr double kSameShare = 0.15;
constexpr double kSameTurnCosine = 0.999;

int GroupsPerKey(const Curve& curve) { return curve.blend == Curve::Blend::kCubic ? 3 : 1; }

// Returns a key's value or, for a cubic key, its slope coming in (`side` -1) or going out (`side` 1).
Numbers KeyOf(const Curve& curve, size_t key, int side = 0) {
  const size_t groups = GroupsPerKey(curve);
  const size_t size = curve.values.size() / (curve.times.size() * groups);
  const auto first = curve.values.begin() + static_cast<ptrdiff_t>((key * groups + groups / 2 + side) * size);
  return {first, first + static_cast<ptrdiff_t>(size)};
}

glm::dquat ToRotation(const Numbers& n) { return glm::normalize(glm::dquat(n[3], n[0], n[1], n[2])); }

Numbers ValueAt(const Curve& curve, double time) {
  // A time that was worked out to fall on a key must not land just short of it.
  const auto next = std::upper_bound(curve.times.begin(), curve.times.end(), time + 1e-6);
  const size_t key = std::max<ptrdiff_t>(next - curve.times.begin() - 1, 0);
  Numbers value = KeyOf(curve, key);
  const bool steps = curve.blend == Curve::Blend::kStep || curve.property == Curve::Property::kVisibility;
  if (next == curve.times.begin() || next == curve.times.end() || steps) return value;
  const Numbers target = KeyOf(curve, key + 1);
  const double span = *next - curve.times[key];
  const double t = std::max((time - curve.times[key]) / span, 0.0);
  if (curve.blend == Curve::Blend::kCubic) {
    const Numbers leaving = KeyOf(curve, key, 1);
    const Numbers arriving = KeyOf(curve, key + 1, -1);
    for (size_t i = 0; i < value.size(); ++i) {
      value[i] += (target[i] - value[i]) * t * t * (3 - 2 * t) +
                  span * t * (1 - t) * (leaving[i] * (1 - t) - arriving[i] * t);
    }
  } else if (curve.property == Curve::Property::kRotation) {
    const glm::dquat turn = glm::slerp(ToRotation(value), ToRotation(target), t);
    value = {turn.x, turn.y, turn.z, turn.w};
  } else {
    for (size_t i = 0; i < value.size(); ++i) value[i] += (target[i] - value[i]) * t;
  }
  return value;
}

// Returns whether a curve ends about where it starts.
bool EndsWhereItStarts(const Curve& curve) {
  const Numbers first = KeyOf(curve, 0);
  const Numbers last = KeyOf(curve, curve.times.size() - 1);
  if (curve.property == Curve::Property::kRotation) {
    return std::abs(glm::dot(ToRotation(first), ToRotation(last))) > kSameTurnCosine;
  }
  const auto distance = [&](const Numbers& other) {
    double largest = 0;
    for (size_t i = 0; i < first.size(); ++i) largest = std::max(largest, std::abs(other[i] - first[i]));
    return largest;
  };
  double swing = 0;
  for (size_t key = 0; key < curve.times.size(); ++key) swing = std::max(swing, distance(KeyOf(curve, key)));
  // The second term lets rounding pass, in a curve that hardly moves.
  return distance(last) <= std::max(kSameShare * swing, 0.01 * distance(Numbers(first.size())) + 1e-5);
}

// Returns how many vertices move with each node, counting those of the nodes below it.
std::vector<double> CarriedVertices(const Model& model) {
  std::vector<double> carried(model.nodes.size());
  for (size_t index = 0; index < model.nodes.size(); ++index) {
    const Node& node = model.nodes[index];
    if (node.mesh == kNone) continue;
    for (const Primitive& primitive : model.meshes[node.mesh].primitives) {
      if (node.skin == kNone || primitive.influences.empty()) {
        carried[index] += static_cast<double>(primitive.positions.size());
        continue;
      }
      const std::vector<int>& joints = model.skins[node.skin].joints;
      const Influences& set = primitive.influences.front();
      for (size_t i = 0; i < 4 * set.joints.size(); ++i) {
        const float weight = set.weights[i / 4][static_cast<int>(i % 4)];
        if (weight > 0) carried[joints[set.joints[i / 4][static_cast<int>(i % 4)]]] += weight;
      }
    }
  }
  for (auto index = model.order.rbegin(); index != model.order.rend(); ++index) {
    if (const int parent = model.nodes[*index].parent; parent != kNone) carried[parent] += carried[*index];
  }
  return carried;
}

void SetWeights(const Curve& curve, const Numbers& value, std::vector<float>& weights) {
  if (!curve.only_weight) return weights.assign(value.begin(), value.end());
  weights.resize(std::max<size_t>(weights.size(), *curve.only_weight + 1));
  weights[*curve.only_weight] = static_cast<float>(value[0]);
}

glm::dvec3 OverGround(const glm::dvec3& move) { return {move.x, 0, move.z}; }

}  // namespace

bool Varies(const Curve& curve) {
  const Numbers first = KeyOf(curve, 0);
  for (size_t key = 0; key < curve.times.size(); ++key) {
    if (KeyOf(curve, key) != first) return true;
    if (curve.blend == Curve::Blend::kCubic && curve.times.size() > 1 &&
        KeyOf(curve, key, 1) != Numbers(first.size())) {
      return true;
    }
  }
  return false;
}

Player::Player(const Model& model, const Clip& clip, bool in_place)
    : model_(model), clip_(clip), in_place_(in_place) {
  if (std::ranges::none_of(clip.curves, Varies)) return;
  start_ = INFINITY;
  end_ = -start_;
  for (const Curve& curve : clip.curves) {
    start_ = std::min<double>(start_, curve.times.front());
    end_ = std::max<double>(end_, curve.times.back());
  }
  FindCarrier();
  loops_ = EndsAsItStarts();
}

Pose Player::Sample(double time) const {
  Pose pose = RestPose(model_);
  std::map<int, Trs> moved;
  for (const Curve& curve : clip_.curves) {
    const Numbers value = ValueAt(curve, time);
    const auto trs = [&]() -> Trs& {
      return moved.try_emplace(curve.node, model_.nodes[curve.node].rest).first->second;
    };
    using enum Curve::Property;
    if (curve.property == kTranslation) trs().translation = {value[0], value[1], value[2]};
    if (curve.property == kRotation) trs().rotation = {value[0], value[1], value[2], value[3]};
    if (curve.property == kScale) trs().scale = {value[0], value[1], value[2]};
    if (curve.property == kMorphWeights) SetWeights(curve, value, pose.morph_weights[curve.node]);
    if (curve.property == kVisibility) pose.visible[curve.node] = value[0] != 0;
  }
  for (const auto& [node, trs] : moved) pose.locals[node] = trs.Matrix();
  InheritScales(model_, moved, pose.locals);
  return pose;
}

glm::dvec3 Player::CarrierAt(double time) const { return WorldTransforms(model_, Sample(time))[carrier_][3]; }

void Player::FindCarrier() {
  constexpr int kSamples = 16;
  std::vector<std::vector<glm::dmat4>> samples;
  for (int i = 0; i <= kSamples; ++i) {
    samples.push_back(WorldTransforms(model_, Sample(start_ + seconds() * i / kSamples)));
  }
  const std::vector<double> carried = CarriedVertices(model_);
  double all = 0;
  double top = 0;
  for (size_t node = 0; node < carried.size(); ++node) {
    if (model_.nodes[node].parent == kNone) all += carried[node];
    top = std::max(top, samples[0][node][3].y);
  }
  for (const int node : model_.order) {
    const glm::dvec3 first = samples[0][node][3];
    const auto has_travelled = [&](const auto& worlds) {
      return glm::length(OverGround(glm::dvec3(worlds[node][3]) - first)) > 1e-5;
    };
    if (2 * carried[node] <= all || std::ranges::none_of(samples, has_travelled)) continue;
    const auto has_joint = [&](const Skin& skin) { return std::ranges::count(skin.joints, node) > 0; };
    carrier_ = node;
    carrier_sways_ = first.y > 0.05 * top && std::ranges::any_of(model_.skins, has_joint);
    return;
  }
}

bool Player::EndsAsItStarts() const {
  // A walk that travels still loops. A crate that only slides has nothing to repeat, unless held in place.
  const bool may_travel = in_place_ || std::ranges::count_if(clip_.curves, Varies) > 1;
  return std::ranges::all_of(clip_.curves, [&](const Curve& curve) {
    if (!may_travel || curve.node != carrier_ || curve.property != Curve::Property::kTranslation) {
      return EndsWhereItStarts(curve);
    }
    const glm::dvec3 travel = CarrierAt(end_) - CarrierAt(start_);
    return EndsWhereItStarts(curve) || std::abs(travel.y) <= 0.02 * glm::length(travel);
  });
}

Pose Player::At(double seconds) const {
  const double time = std::clamp(start_ + seconds, start_, end_);
  Pose pose = Sample(time);
  if (!in_place_ || carrier_ == kNone) return pose;
  const glm::dvec3 so_far = OverGround(CarrierAt(time) - CarrierAt(start_));
  const glm::dvec3 travel = OverGround(CarrierAt(end_) - CarrierAt(start_));
  // In a loop, hips lose only their steady progress, since a body that could not shift its weight would
  // skate. Otherwise they lose what they have covered of the way, so that a body which has fallen lies still.
  const double share =
      loops_ ? (time - start_) / (end_ - start_)
             : std::clamp(glm::dot(so_far, travel) / std::max(glm::dot(travel, travel), 1e-30), 0.0, 1.0);
  pose.shift = -(carrier_sways_ ? travel * share : so_far);
  return pose;
}

std::vector<double> EvenSteps(double from, double to, double fps, bool loops) {
  if (from == to) return {from};
  const int64_t intervals = std::max<int64_t>(std::llround((to - from) * fps), 1);
  std::vector<double> steps;
  steps.reserve(intervals + 1);
  for (int64_t i = 0; i < intervals + (loops ? 0 : 1); ++i) {
    steps.push_back(from + (to - from) * static_cast<double>(i) / static_cast<double>(intervals));
  }
  return steps;
}

}  // namespace kiln
