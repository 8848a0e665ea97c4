#include "render/effects/effect.h"

#include <algorithm>

#include "render/effects/shape.h"

namespace kiln {

float Envelope::At(float t) const {
  const auto next = std::ranges::find_if(keys, [&](glm::vec2 key) { return key.x > t; });
  if (next == keys.begin()) return keys.front().y;
  if (next == keys.end()) return keys.back().y;
  const glm::vec2 last = *(next - 1);
  return last.y + (next->y - last.y) * (t - last.x) / (next->x - last.x);
}

double Effect::LifeOf(const Layer& layer) const {
  return layer.cue.life.value_or(repeat > 0 && !layer.kind->is_stroke ? repeat : layer.kind->life);
}

double Effect::LifeOf(const EffectLight& light) const {
  return light.cue.life.value_or(repeat > 0 ? repeat : EffectLight::kDefaultLife);
}

double Effect::SpanOf(const Layer& layer) const {
  const char* lingers = layer.kind->lingers;
  return LifeOf(layer) + (lingers != nullptr ? layer.parameters[layer.kind->IndexOf(lingers)] : 0);
}

}  // namespace kiln
