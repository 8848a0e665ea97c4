#include "render/effects/effect.h"

#include <algorithm>
#include <cmath>

#include "render/effects/shape.h"

namespace kiln {
namespace {

float Eased(float share, Ease ease) {
  switch (ease) {
    case Ease::kIn:
      return share * share;
    case Ease::kOut:
      return share * (2 - share);
    case Ease::kInOut:
      return share * share * (3 - 2 * share);
    case Ease::kStep:
      return 0;
    case Ease::kLinear:
      break;
  }
  return share;
}

}  // namespace

float Envelope::At(float t) const {
  const auto next = std::ranges::find_if(keys, [&](glm::vec2 key) { return key.x > t; });
  if (next == keys.begin()) return keys.front().y;
  if (next == keys.end()) return keys.back().y;
  const glm::vec2 last = *(next - 1);
  const auto index = static_cast<size_t>(next - keys.begin());
  const Ease ease = index < eases.size() ? eases[index] : Ease::kLinear;
  return last.y + (next->y - last.y) * Eased((t - last.x) / (next->x - last.x), ease);
}

double Effect::LifeOf(const Layer& layer) const {
  return layer.cue.life.value_or(repeat > 0 && !layer.kind->is_stroke ? repeat : layer.kind->life);
}

double Effect::LifeOf(const EffectLight& light) const {
  return light.cue.life.value_or(repeat > 0 ? repeat : EffectLight::kDefaultLife);
}

double Effect::LapsAtOnce(double span) const { return repeat > 0 ? std::ceil(span / repeat - 1e-4) : 1; }

double Effect::SpanOf(const Layer& layer) const {
  double children = 0;
  for (const Layer& child : layer.children)
    children = std::max(children, child.cue.start + SpanOfChild(child));
  const char* lingers = layer.kind->lingers;
  return LifeOf(layer) + (lingers != nullptr ? RangeOf(layer, lingers).y : 0) + children;
}

}  // namespace kiln
