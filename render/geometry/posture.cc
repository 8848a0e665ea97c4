#include "render/geometry/posture.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace kiln {
namespace {

using enum BodyPart;

constexpr std::array kBothSides = {BodySide::kLeft, BodySide::kRight};
constexpr std::array kLimbHalves = {kUpperArm, kLowerArm, kUpperLeg, kLowerLeg};
// A body that lies has its seat about this high, as a share of the distance between its legs.
constexpr double kLyingShare = 0.75;
constexpr double kTiny = 1e-9;

glm::dvec3 NearestAxis(const glm::dvec3& way) {
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return std::abs(way[i]); });
  glm::dvec3 unit(0);
  unit[axis] = way[axis] < 0 ? -1 : 1;
  return unit;
}

// Returns the shortest turn from one direction to another.
glm::dquat Arc(const glm::dvec3& from, const glm::dvec3& to) {
  return glm::length(from) > kTiny && glm::length(to) > kTiny ? glm::dquat(from, to) : kNoTurn;
}

glm::dvec3 Across(const glm::dvec3& way, const glm::dvec3& axis) { return way - axis * glm::dot(way, axis); }

BoneRole Next(BoneRole role) { return {static_cast<BodyPart>(static_cast<int>(role.part) + 1), role.side}; }

}  // namespace

glm::dvec3 Carried(const glm::dvec3& point, int bone, const Posture& rest, const Posture& posture) {
  return bone == kNone ? point : posture[bone].place + posture[bone].turn * (point - rest[bone].place);
}

glm::dmat3 UprightAxes(const Humanoid& rig, std::span<const glm::dmat4> world) {
  const auto joint = [&](BodyPart part, BodySide side) {
    return glm::dvec3(world[rig.at({part, side}).front()][3]);
  };
  const glm::dvec3 left = NearestAxis(joint(kUpperLeg, BodySide::kLeft) - joint(kUpperLeg, BodySide::kRight));
  const glm::dvec3 up = NearestAxis(joint(kUpperLeg, BodySide::kLeft) - joint(kLowerLeg, BodySide::kLeft) +
                                    joint(kUpperLeg, BodySide::kRight) - joint(kLowerLeg, BodySide::kRight));
  return glm::dot(left, up) == 0 ? glm::transpose(glm::dmat3(left, up, glm::cross(left, up))) : glm::dmat3(1);
}

HumanoidBody::HumanoidBody(const Humanoid& its_rig, const Posture& its_rest) : rig(its_rig), rest(its_rest) {
  const glm::dvec3 thigh = JointOf({kUpperLeg, BodySide::kLeft}, rest);
  const glm::dvec3 ankle = EndOf({kLowerLeg, BodySide::kLeft}, rest);
  leg_length = std::max(glm::distance(thigh, ankle), kTiny);
  // A rig whose origin is not under its feet is taken to stand just above its ankles' floor.
  floor = ankle.y > -0.1 * leg_length && ankle.y < leg_length ? 0 : ankle.y - 0.1 * leg_length;
  standing = std::max(SeatOf(rest).y - floor, kTiny);
  lying = std::clamp(kLyingShare * glm::distance(thigh, JointOf({kUpperLeg, BodySide::kRight}, rest)),
                     0.05 * standing, 0.7 * standing);
}

glm::dvec3 HumanoidBody::EndOf(BoneRole half, const Posture& posture) const {
  if (rig.contains(Next(half))) return JointOf(Next(half), posture);
  return Carried(2.0 * JointOf(half, rest) - JointOf(half.Parent(), rest), rig.at(half).front(), rest,
                 posture);
}

glm::dvec3 HumanoidBody::SeatOf(const Posture& posture) const {
  return (JointOf({kUpperLeg, BodySide::kLeft}, posture) + JointOf({kUpperLeg, BodySide::kRight}, posture)) /
         2.0;
}

double HumanoidBody::PlantedHeight(BodySide side, const Posture& posture) const {
  const glm::dvec3 ankle = EndOf({kLowerLeg, side}, rest);
  if (!rig.contains({kFoot, side}) || !rig.contains({kToes, side})) return ankle.y;
  const glm::dvec3 to_toes = JointOf({kToes, side}, rest) - ankle;
  return ankle.y + std::max(to_toes.y - (posture[rig.at({kFoot, side}).front()].turn * to_toes).y, 0.0);
}

HumanoidPoser::HumanoidPoser(const HumanoidBody& donor, const HumanoidBody& model,
                             std::span<const int> sources)
    : donor_(donor), model_(model), sources_(sources), scale_(model.leg_length / donor.leg_length) {
  AlignLimbs();
}

// Both rigs rest with a straight back and flat feet, but their limbs may point anywhere.
void HumanoidPoser::AlignLimbs() {
  for (const auto& [role, bones] : model_.rig) {
    BoneRole carrier = role.Parent();
    while (!model_.rig.contains(carrier)) carrier = carrier.Parent();
    glm::dquat turn = role.part == kHips || role.part == kFoot ? kNoTurn : alignments_.at(carrier);
    const auto way = [own = role](const HumanoidBody& body) {
      return body.EndOf(own, body.rest) - body.JointOf(own, body.rest);
    };
    if (std::ranges::count(kLimbHalves, role.part) > 0) turn = Arc(turn * way(model_), way(donor_)) * turn;
    alignments_[role] = turn;
  }
}

// The roles say what carries what, since a rig's own hierarchy may be flat.
void HumanoidPoser::Assemble(const glm::dvec3& seat, Posture& posture) const {
  for (const auto& [role, bones] : model_.rig) {
    int carrier = role.part == kHips ? kNone : BonesAtOrAbove(role.Parent(), model_.rig).back();
    for (const int bone : bones) {
      posture[bone].place = Carried(model_.rest[bone].place, carrier, model_.rest, posture);
      carrier = bone;
    }
  }
  const glm::dvec3 shift = seat - model_.SeatOf(posture);
  for (const auto& [role, bones] : model_.rig) {
    for (const int bone : bones) posture[bone].place += shift;
  }
}

// Near standing, heights scale with the legs. Lying down, they depend on how thick the body is instead. A
// parabola joins the two, or a lean body would hover where a stout one lies.
double HumanoidPoser::SeatHeight(double donor_height) const {
  if (donor_height < 0) return scale_ * donor_height;
  if (donor_height < donor_.lying) return donor_height * model_.lying / donor_.lying;
  const double drop = donor_.standing - donor_height;
  const double share = std::max(drop, 0.0) / (donor_.standing - donor_.lying);
  const double shortfall = (model_.standing - model_.lying) - scale_ * (donor_.standing - donor_.lying);
  return model_.standing - scale_ * drop - shortfall * share * share;
}

glm::dvec3 HumanoidPoser::AnkleFor(BodySide side, const Posture& donor, const Posture& posture) const {
  const glm::dvec3 donor_ankle = donor_.EndOf({kLowerLeg, side}, donor);
  glm::dvec3 ankle = model_.JointOf({kUpperLeg, side}, posture) +
                     scale_ * (donor_ankle - donor_.JointOf({kUpperLeg, side}, donor));
  const double donor_seat = donor_.SeatOf(donor).y - donor_.floor;
  const double lowness =
      std::clamp((donor_.standing - donor_seat) / (donor_.standing - donor_.lying), 0.0, 1.0);
  const double lift = (donor_ankle.y - donor_.PlantedHeight(side, donor)) *
                      glm::mix(scale_, model_.lying / donor_.lying, donor_seat < 0 ? 0 : lowness * lowness);
  // Feet go below the floor only with the whole body, as when it climbs out of a grave.
  ankle.y = model_.PlantedHeight(side, posture) + (donor_seat < 0 ? lift : std::max(lift, 0.0));
  return ankle;
}

void HumanoidPoser::Reach(BoneRole lower, const glm::dvec3& goal, Posture& posture) const {
  const glm::dvec3 root = model_.JointOf(lower.Parent(), posture);
  const glm::dvec3 upper_way = model_.JointOf(lower, posture) - root;
  const glm::dvec3 lower_way = model_.EndOf(lower, posture) - root - upper_way;
  const double upper = glm::length(upper_way);
  const double distance = std::min(glm::distance(goal, root), upper + glm::length(lower_way));
  if (distance < kTiny) return;
  const glm::dvec3 along = glm::normalize(goal - root);
  const glm::dquat swing = Arc(upper_way + lower_way, along);
  const glm::dvec3 hint =
      0.02 * upper * (posture[model_.rig.at(lower.Parent()).front()].turn * glm::dvec3(0, 0, 1));
  const glm::dvec3 outward = Across(swing * (upper_way + hint), along);
  // The law of cosines says how far along the way the middle joint lies.
  const double ahead =
      (upper * upper - glm::dot(lower_way, lower_way) + distance * distance) / (2 * distance);
  const glm::dvec3 middle = along * ahead + outward / std::max(glm::length(outward), kTiny) *
                                                std::sqrt(std::max(upper * upper - ahead * ahead, 0.0));
  const glm::dquat first = Arc(swing * upper_way, middle) * swing;
  const glm::dquat second = Arc(first * lower_way, along * distance - middle) * first;
  for (const int bone : model_.rig.at(lower.Parent())) posture[bone].turn = first * posture[bone].turn;
  for (const int bone : model_.rig.at(lower)) posture[bone].turn = second * posture[bone].turn;
}

void HumanoidPoser::LiftOffFloor(BoneRole half, const Posture& donor, Posture& posture) const {
  const glm::dvec3 root = model_.JointOf(half, posture);
  const glm::dvec3 way = model_.EndOf(half, posture) - root;
  const double lowest = std::min(model_.lying / 2, scale_ * (donor_.EndOf(half, donor).y - donor_.floor));
  const double rise = std::min(model_.floor + lowest - root.y, glm::length(way));
  const double level = std::hypot(way.x, way.z);
  if (way.y >= rise || level < kTiny) return;
  const double spread = std::sqrt(std::max(glm::dot(way, way) - rise * rise, 0.0)) / level;
  const glm::dquat turn = Arc(way, {way.x * spread, rise, way.z * spread});
  for (const int bone : model_.rig.at(half)) posture[bone].turn = turn * posture[bone].turn;
}

Posture HumanoidPoser::Follow(const Posture& donor) const {
  Posture posture = model_.rest;
  for (const auto& [role, bones] : model_.rig) {
    for (const int bone : bones) posture[bone].turn = donor[sources_[bone]].turn * alignments_.at(role);
  }
  const glm::dvec3 donor_seat = donor_.SeatOf(donor);
  glm::dvec3 seat = model_.SeatOf(model_.rest) + scale_ * (donor_seat - donor_.SeatOf(donor_.rest));
  seat.y = model_.floor + SeatHeight(donor_seat.y - donor_.floor);
  Assemble(seat, posture);

  // The hips sink if a leg would otherwise fall short of its foot.
  const std::array ankles = {AnkleFor(BodySide::kLeft, donor, posture),
                             AnkleFor(BodySide::kRight, donor, posture)};
  double sink = 0;
  for (size_t i = 0; i < ankles.size(); ++i) {
    const BoneRole lower{kLowerLeg, kBothSides[i]};
    const glm::dvec3 knee = model_.JointOf(lower, posture);
    const glm::dvec3 way = model_.JointOf(lower.Parent(), posture) - ankles[i];
    const double length =
        glm::distance(knee, ankles[i] + way) + glm::distance(knee, model_.EndOf(lower, posture));
    const double steepness = std::max(way.y, 0.0) / std::max(glm::length(way), kTiny);
    sink = std::max(sink, (glm::length(way) - length) * steepness);
  }
  seat.y -= sink;
  Assemble(seat, posture);

  for (size_t i = 0; i < ankles.size(); ++i) Reach({kLowerLeg, kBothSides[i]}, ankles[i], posture);
  for (const BodyPart half : {kUpperArm, kLowerArm}) {
    for (const BodySide side : kBothSides) LiftOffFloor({half, side}, donor, posture);
    Assemble(seat, posture);
  }
  return posture;
}

}  // namespace kiln
