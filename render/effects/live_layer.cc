#include "render/effects/live_layer.h"

namespace kiln {

glm::vec3 LiveLayer::At(const glm::vec3& local) const {
  return origin + size * glm::vec3(flat * Turned({local.x, local.y * right}, spun), local.z);
}

glm::vec3 LiveLayer::Facing(glm::vec2 offset, float nudge) const {
  // The screen's y runs the other way round from the game's.
  offset = Turned(offset, Turned(facing, {spun.x, -spun.y}));
  return origin + nudge * kAlongView + FromScreen(size * offset * glm::vec2(flat, 1));
}

glm::vec3 LiveLayer::Along(float share, float length) const {
  return glm::mix(origin, hop_end.value_or(At({length, 0, 0})), share) +
         kUp * (4 * lob * share * (1 - share));
}

float LiveLayer::Cycles(float rate) const {
  if (!steady || rate == 0) return age * rate;
  return t * std::copysign(std::max(std::round(std::abs(rate) * life), 1.0F), rate);
}

}  // namespace kiln
