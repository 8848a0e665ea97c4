#include "render/effects/live_layer.h"

namespace kiln {

glm::mat3 AxesAlong(const glm::vec3& heading, glm::vec2 facing) {
  const glm::vec3 right(Turned({0, 1}, UnitOr(glm::vec2(heading), facing)), 0);
  return {heading, right, glm::cross(heading, right)};
}

glm::vec3 LiveLayer::At(const glm::vec3& local) const {
  const glm::vec3 turned = turn * glm::vec3(flat * local.x, flat * local.y, local.z);
  return origin + Tipped(size * glm::vec3(Turned(turned, facing), turned.z));
}

glm::vec3 LiveLayer::Facing(glm::vec2 offset, float nudge) const {
  return view.Beside(origin + nudge * view.nearer(), size * Turned(offset, screen_turn) * glm::vec2(flat, 1));
}

glm::vec3 LiveLayer::Along(float share, float length) const {
  return glm::mix(origin, IsHop(layer.cue.at) ? end : At({length, 0, 0}), share) +
         kUp * (4 * lob * share * (1 - share));
}

glm::vec3 LiveLayer::Upright() const { return glm::vec3(Turned(turn[2], facing), turn[2].z) + view.Lean(); }

float LiveLayer::Cycles(float rate) const {
  if (!steady || rate == 0) return age * rate;
  return t * std::copysign(std::max(std::round(std::abs(rate) * life), 1.0F), rate);
}

}  // namespace kiln
