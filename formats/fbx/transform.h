#pragma once

#include <glm/gtc/quaternion.hpp>

#include <array>
#include <string_view>

#include "formats/fbx/document.h"
#include "render/geometry/model.h"

namespace kiln::fbx {

// The axes of a rotation's three turns, in the order that they are applied.
using RotationOrder = std::array<int, 3>;

// Angles are in degrees, about x, y and z.
glm::dquat RotationOfAngles(const glm::dvec3& angles, const RotationOrder& order);
glm::dvec3 AnglesOfRotation(const glm::dquat& rotation, const RotationOrder& order);

// The properties that place a node within its parent. A clip may change any of them.
struct Transform {
  enum Part {
    kTranslation,
    kRotation,
    kScaling,
    kRotationOffset,
    kRotationPivot,
    kScalingOffset,
    kScalingPivot,
    kPreRotation,
    kPostRotation,
    kPartCount
  };
  static constexpr std::array<std::string_view, kPartCount> kProperties = {
      "Lcl Translation", "Lcl Rotation", "Lcl Scaling", "RotationOffset", "RotationPivot",
      "ScalingOffset",   "ScalingPivot", "PreRotation", "PostRotation"};

  explicit Transform(const Object& model);

  // Returns the transform that the parts make together. Pivots and offsets only add to the translation.
  Trs Combined() const;

  std::array<glm::dvec3, kPartCount> parts;
  // If this is false, the order is XYZ and there is no pre- or post-rotation.
  bool rotation_active;
  RotationOrder order;
};

ScaleInheritance InheritanceOf(const Object& model);

// Returns the transform that moves a node's own geometry, but not its children.
glm::dmat4 GeometricTransformOf(const Object& model);

// Returns the transform from the file's units and axes to metres with Y up.
glm::dmat4 ToMetresWithYUp(const Object& settings);

}  // namespace kiln::fbx
