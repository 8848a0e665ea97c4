#include "render/effects/cue_copy.h"

#include "render/effects/live_layer.h"

namespace kiln {
namespace {

const std::string& FarBoneOf(const Cue& cue) {
  static const std::string kDefault = "body";
  return cue.to_bone ? cue.to_bone.text : kDefault;
}

}  // namespace

// A steady copy's past is the end of the lap before.
float CueCopy::ShareAt(double at_age) const {
  return Saturate(static_cast<float>(steady && at_age < 0 ? glm::fract(at_age / life) : at_age / life));
}

glm::vec3 CueCopy::FeetAt(int mobile, double at_age) const {
  return setting.mobiles.position(mobile, setting.SecondsOf(start + (cue.stay ? 0 : at_age)));
}

glm::vec3 CueCopy::BoneAt(int mobile, const std::string& bone, double at_age) const {
  return setting.mobiles.bone(mobile, bone, setting.SecondsOf(start + (cue.stay ? 0 : at_age)));
}

glm::vec3 CueCopy::RiseAt(double at_age) const {
  return kUp * (cue.height * setting.size * cue.lift.At(ShareAt(at_age)));
}

glm::vec2 CueCopy::FacingAt(double at_age) const {
  if (!IsHop(cue.at)) return setting.facing;
  const glm::vec2 run = FeetAt(hop.to, at_age) - FeetAt(hop.from, at_age);
  return glm::length(run) > 1e-3F ? glm::normalize(run) : setting.facing;
}

glm::vec3 CueCopy::StartAt(double at_age) const {
  const glm::vec3 ahead(FacingAt(at_age) * cue.forward * setting.size, 0);
  if (birthplace) return *birthplace + ahead + RiseAt(at_age);
  // What has been launched no longer follows the bone that it left.
  const double held_age = cue.travel ? 0 : at_age;
  // A chain goes on from where its last hop ended.
  if (cue.at == Anchor::kChain && number > 0 && (cue.bone || cue.to_bone))
    return BoneAt(hop.from, FarBoneOf(cue), held_age);
  const glm::vec3 base = cue.bone ? BoneAt(hop.from, cue.bone.text, held_age) : FeetAt(hop.from, at_age);
  return base + ahead + RiseAt(at_age);
}

glm::vec3 CueCopy::EndAt(double at_age) const {
  // With no target there is no body to aim at.
  const bool aims_at_bone = cue.to_bone || (cue.bone && setting.mobiles.targets > 0);
  return aims_at_bone ? BoneAt(hop.to, FarBoneOf(cue), at_age) : FeetAt(hop.to, at_age) + RiseAt(at_age);
}

glm::vec3 CueCopy::PlaceAt(double at_age, const glm::vec3& end) const {
  glm::vec3 origin = StartAt(at_age);
  if (cue.travel) {
    const float share = cue.travel->At(ShareAt(at_age));
    origin = glm::mix(origin, end, share) + kUp * (4 * cue.arc * setting.size * share * (1 - share));
  }
  if (!cue.offset) return origin;
  const glm::vec3 offset = cue.offset->At(ShareAt(at_age)) * setting.size;
  return origin + glm::vec3(Turned({offset.x, offset.y * setting.right}, FacingAt(at_age)), offset.z);
}

glm::vec3 CueCopy::OriginAt(double at_age) const {
  return PlaceAt(at_age, cue.travel ? EndAt(at_age) : glm::vec3(0));
}

glm::vec3 CueCopy::PathAt(double at_age) const {
  return cue.travel && (cue.bone || cue.to_bone) ? PlaceAt(at_age, EndAt(age)) : OriginAt(at_age);
}

glm::vec3 CueCopy::Heading() const {
  constexpr double kStep = 1e-3;
  const glm::vec3 facing(FacingAt(age), 0);
  // Bones move in steps, which would make a heading jump, so they count as still.
  if (cue.bone && !cue.travel) return facing;
  const glm::vec3 move = PathAt(age + kStep) - PathAt(age - kStep);
  return glm::length(move) > 1e-4F ? glm::normalize(move) : facing;
}

}  // namespace kiln
