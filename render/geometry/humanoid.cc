#include "render/geometry/humanoid.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "render/geometry/rigging.h"

namespace kiln {
namespace {

using enum BodyPart;

struct PartNames {
  const char* name;
  BodyPart parent;
  // What is left of a bone's name without its prefixes, side and numbers.
  std::string_view stems;
};

// These are in the order of BodyPart.
constexpr std::array<PartNames, 17> kParts = {{
    {"hips", kHips, "hips hip pelvis"},
    {"spine", kHips, "spine chest upperchest abdomen"},
    {"neck", kSpine, "neck"},
    {"head", kNeck, "head"},
    {"shoulder", kSpine, "shoulder clavicle"},
    {"upper arm", kShoulder, "upperarm arm"},
    {"lower arm", kUpperArm, "lowerarm forearm"},
    {"hand", kLowerArm, "hand wrist"},
    {"thumb", kHand, "thumb handthumb thumbmetacarpal"},
    {"index finger", kHand, "index handindex findex"},
    {"middle finger", kHand, "middle handmiddle fmiddle"},
    {"ring finger", kHand, "ring handring fring"},
    {"little finger", kHand, "little pinky handpinky fpinky"},
    {"upper leg", kHips, "upperleg upleg thigh"},
    {"lower leg", kUpperLeg, "lowerleg leg calf shin"},
    {"foot", kLowerLeg, "foot"},
    {"toes", kFoot, "toes toe toebase ball"},
}};

// The words of a name that say which program or which joint of a finger it is.
constexpr std::string_view kFillerWords = "mixamorig def j bip c b cc base proximal intermediate distal";

// Rigify marks the bones that move the skin with this. The rest of its rig repeats their names.
constexpr std::string_view kDeformPrefix = "def-";

bool Lists(std::string_view words, std::string_view word) {
  const std::vector<std::string> list = absl::StrSplit(std::string(words), ' ');
  return std::ranges::count(list, word) > 0;
}

std::string_view WithoutNamespace(std::string_view name) { return name.substr(name.find_last_of(":|") + 1); }

// "mixamorigLeftUpLeg_02" gives mixamorig, left, up and leg.
std::vector<std::string> WordsOf(std::string_view name) {
  std::vector<std::string> words;
  for (size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isalpha(name[i])) continue;
    const bool follows_letter = i > 0 && absl::ascii_isalpha(name[i - 1]);
    const bool is_hump =
        follows_letter && absl::ascii_isupper(name[i]) &&
        (absl::ascii_islower(name[i - 1]) || (i + 1 < name.size() && absl::ascii_islower(name[i + 1])));
    if (!follows_letter || is_hump) words.emplace_back();
    words.back() += absl::ascii_tolower(name[i]);
  }
  return words;
}

// Rigify calls every bone from the hips to the head a spine. The last three are the neck's two and the head.
void SplitRigifySpine(Humanoid& rig) {
  constexpr size_t kLength = 7;
  const auto found = rig.find({kSpine});
  if (found == rig.end() || rig.contains({kHips}) || found->second.size() < 2) return;
  std::vector<int>& spine = found->second;
  if (spine.size() == kLength && !rig.contains({kHead})) {
    rig[{kHead}] = {spine[6]};
    rig[{kNeck}] = {spine[4], spine[5]};
    spine.resize(4);
  }
  rig[{kHips}] = {spine.front()};
  spine.erase(spine.begin());
}

// A mesh or a control may be named like a bone, but seldom hangs from the hips as well.
void KeepThoseBelowHips(const Model& model, Humanoid& rig) {
  if (!rig.contains({kHips})) return;
  const std::vector<bool> is_below = Subtrees(model, rig[{kHips}]);
  for (auto& [role, bones] : rig) {
    const auto is_bone = [&](int node) { return is_below[node]; };
    if (std::ranges::any_of(bones, is_bone)) std::erase_if(bones, std::not_fn(is_bone));
  }
}

}  // namespace

std::string BoneRole::Name() const {
  const std::string prefix = side == BodySide::kLeft ? "left " : side == BodySide::kRight ? "right " : "";
  return prefix + kParts[static_cast<int>(part)].name;
}

BoneRole BoneRole::Parent() const {
  const BodyPart parent = kParts[static_cast<int>(part)].parent;
  return {parent, parent <= kHead ? BodySide::kCentre : side};
}

std::vector<BoneRole> MainRoles() {
  std::vector<BoneRole> roles = {{kHips}, {kSpine}, {kHead}};
  for (const BodyPart part : {kUpperArm, kLowerArm, kUpperLeg, kLowerLeg})
    roles.insert(roles.end(), {{part, BodySide::kLeft}, {part, BodySide::kRight}});
  return roles;
}

std::string PlainBoneName(std::string_view name) { return AsciiLower(WithoutNamespace(name)); }

std::optional<BoneRole> RoleOfName(std::string_view name) {
  BodySide side = BodySide::kCentre;
  std::string stem;
  for (const std::string& word : WordsOf(WithoutNamespace(name))) {
    if (word == "l" || word == "left") {
      side = BodySide::kLeft;
    } else if (word == "r" || word == "right") {
      side = BodySide::kRight;
    } else if (!Lists(kFillerWords, word)) {
      stem += word;
    }
  }
  const auto* found =
      std::ranges::find_if(kParts, [&](const PartNames& part) { return Lists(part.stems, stem); });
  const auto part = static_cast<BodyPart>(found - kParts.begin());
  if (found == kParts.end() || (part <= kHead) != (side == BodySide::kCentre)) return std::nullopt;
  return BoneRole{part, side};
}

Humanoid FindHumanoid(const Model& model) {
  const auto deforms = [](const Node& node) { return PlainBoneName(node.name).starts_with(kDeformPrefix); };
  const bool is_rigify = std::ranges::any_of(model.nodes, deforms);
  const bool is_vrm =
      std::ranges::any_of(model.nodes, [](const Node& node) { return !node.vrm_bone.empty(); });
  Humanoid rig;
  for (const int index : model.order) {
    const Node& node = model.nodes[index];
    const std::optional<BoneRole> role = RoleOfName(is_vrm ? node.vrm_bone : node.name);
    if (role && (is_vrm || !is_rigify || deforms(node))) rig[*role].push_back(index);
  }
  SplitRigifySpine(rig);
  if (!is_rigify) KeepThoseBelowHips(model, rig);
  return rig;
}

const std::vector<int>& BonesAtOrAbove(BoneRole role, const Humanoid& rig) {
  while (!rig.contains(role) && role.part != kHips) role = role.Parent();
  return rig.at(role);
}

}  // namespace kiln
