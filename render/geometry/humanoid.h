// Recognises the bones of a two-legged rig by the names that Mixamo, Unreal, Rigify, VRM and KayKit give
// them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/geometry/model.h"

namespace kiln {

// Each part is listed after the one that carries it.
enum class BodyPart {
  kHips,
  kSpine,
  kNeck,
  kHead,
  kShoulder,
  kUpperArm,
  kLowerArm,
  kHand,
  kThumb,
  kIndex,
  kMiddle,
  kRing,
  kLittle,
  kUpperLeg,
  kLowerLeg,
  kFoot,
  kToes,
};

enum class BodySide { kCentre, kLeft, kRight };

struct BoneRole {
  auto operator<=>(const BoneRole&) const = default;  // NOLINT(modernize-use-nullptr): in generated code.

  // Returns words such as "left upper arm".
  std::string Name() const;
  // Returns the role that carries this one. The hips return themselves.
  BoneRole Parent() const;
  bool IsFinger() const { return part >= BodyPart::kThumb && part <= BodyPart::kLittle; }

  BodyPart part = BodyPart::kHips;
  BodySide side = BodySide::kCentre;
};

// The bones of each role that a rig has, from the hips outwards. No list is empty.
using Humanoid = std::map<BoneRole, std::vector<int>>;

// Returns the roles that a humanoid cannot do without: the hips, the spine, the head and each limb's halves.
std::vector<BoneRole> MainRoles();

// Returns a bone's name in lower case, without a namespace such as "mixamorig1:" or "Armature|".
std::string PlainBoneName(std::string_view name);

std::optional<BoneRole> RoleOfName(std::string_view name);

Humanoid FindHumanoid(const Model& model);

// Returns the bones of a role or, if the rig has none, those of the nearest role that carries it. The rig
// must have hips.
const std::vector<int>& BonesAtOrAbove(BoneRole role, const Humanoid& rig);

}  // namespace kiln
