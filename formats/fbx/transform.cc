#include "formats/fbx/transform.h"

#include <algorithm>
#include <cmath>

namespace kiln::fbx {
namespace {

// These are indexed by the value of the property RotationOrder.
constexpr std::array<RotationOrder, 6> kOrders = {
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
constexpr RotationOrder kXyz = kOrders[0];

RotationOrder OrderOf(const Object& model) {
  const int64_t number = model.Integer("RotationOrder", 0);
  return number >= 0 && number < std::ssize(kOrders) ? kOrders[number] : kXyz;
}

Trs MakeTrs(const glm::dvec3& translation, const glm::dquat& turn, const glm::dvec3& scale) {
  return {translation, {turn.x, turn.y, turn.z, turn.w}, scale};
}

}  // namespace

glm::dquat RotationOfAngles(const glm::dvec3& angles, const RotationOrder& order) {
  glm::dquat rotation(1, 0, 0, 0);
  for (const int axis : order) {
    if (angles[axis] != 0)
      rotation = glm::angleAxis(glm::radians(angles[axis]), glm::dmat3(1)[axis]) * rotation;
  }
  return rotation;
}

// Shoemake, "Euler Angle Conversion", in Graphics Gems IV.
glm::dvec3 AnglesOfRotation(const glm::dquat& rotation, const RotationOrder& order) {
  const auto [i, j, k] = order;
  const double parity = (i + 1) % 3 == j ? 1 : -1;
  const glm::dmat3 m = glm::mat3_cast(rotation);
  const double cosine = std::hypot(m[i][i], m[i][j]);
  // At a right angle, the first and last turns are about the same axis.
  const bool locked = cosine < 1e-9;
  glm::dvec3 angles;
  angles[i] = locked ? std::atan2(-parity * m[k][j], m[j][j]) : std::atan2(parity * m[j][k], m[k][k]);
  angles[j] = std::atan2(-parity * m[i][k], cosine);
  angles[k] = locked ? 0 : std::atan2(parity * m[i][j], m[i][i]);
  return glm::degrees(angles);
}

Transform::Transform(const Object& model)
    : rotation_active(model.Integer("RotationActive", 1) != 0 &&
                      model.Integer("RotationSpaceForLimitOnly", 0) == 0),
      order(rotation_active ? OrderOf(model) : kXyz) {
  for (int part = 0; part < kPartCount; ++part) {
    parts[part] = model.Vector(kProperties[part], glm::dvec3(part == kScaling ? 1 : 0));
  }
}

// The format's own product is T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹.
Trs Transform::Combined() const {
  glm::dquat turn = RotationOfAngles(parts[kRotation], order);
  if (rotation_active) {
    turn = RotationOfAngles(parts[kPreRotation], kXyz) * turn *
           glm::conjugate(RotationOfAngles(parts[kPostRotation], kXyz));
  }
  const glm::dvec3 scaled_origin = parts[kScalingOffset] + parts[kScalingPivot] * (1.0 - parts[kScaling]);
  const glm::dvec3 turned_origin = parts[kRotationPivot] + turn * (scaled_origin - parts[kRotationPivot]);
  return MakeTrs(parts[kTranslation] + parts[kRotationOffset] + turned_origin, turn, parts[kScaling]);
}

ScaleInheritance InheritanceOf(const Object& model) {
  // The format calls these RrSs, RSrs and Rrs.
  switch (model.Integer("InheritType", 1)) {
    case 0:
      return ScaleInheritance::kAlongOwnAxes;
    case 2:
      return ScaleInheritance::kCompensated;
    default:
      return ScaleInheritance::kWhole;
  }
}

glm::dmat4 GeometricTransformOf(const Object& model) {
  return MakeTrs(model.Vector("GeometricTranslation", glm::dvec3(0)),
                 RotationOfAngles(model.Vector("GeometricRotation", glm::dvec3(0)), kXyz),
                 model.Vector("GeometricScaling", glm::dvec3(1)))
      .Matrix();
}

glm::dmat4 ToMetresWithYUp(const Object& settings) {
  glm::dmat3 axes(0);
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const auto axis = static_cast<int>(std::clamp<int64_t>(settings.Integer(name, row), 0, 2));
    axes[axis][row++] = settings.Integer(name + "Sign", 1) < 0 ? -1 : 1;
  }
  const double centimetres = settings.Number("UnitScaleFactor", 1);
  return (glm::determinant(axes) == 0 ? glm::dmat3(1) : axes) * (centimetres > 0 ? centimetres / 100 : 1);
}

}  // namespace kiln::fbx
