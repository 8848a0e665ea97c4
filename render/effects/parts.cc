#include "render/effects/parts.h"

#include <algorithm>
#include <cmath>

#include "render/effects/shape.h"

namespace kiln {
namespace {

constexpr float kLeastFlyingHeight = 0.25F;

// A loop can have no beginning or end, so these curves keep the values that they have in mid-flight.
void HoldCurves(Layer& layer) {
  const auto hold = [](Envelope& envelope) { envelope = Envelope::Constant(envelope.At(0.5F)); };
  for (std::optional<Envelope>* curve :
       {&layer.scale, &layer.flat_scale, &layer.alpha, &layer.progress, &layer.tone, &layer.dissolve}) {
    if (*curve) hold(**curve);
  }
  hold(layer.cue.lift);
}

// Returns how far ahead of its layer a shape's own front lies.
float FrontOf(const Layer& layer) {
  const std::string_view name = layer.kind->name;
  if (name == "streak") return RangeOf(layer, "reach").x;
  const bool is_crescent = (name == "arc" || name == "ring") && std::abs(RangeOf(layer, "span").x) <= 180;
  return is_crescent ? RangeOf(layer, "radius").x : 0;
}

// Makes a layer last a whole lap on the caster, and keeps its place beside the layer that is the head. If it
// starts later, it rides as far behind as the head flies meanwhile, at `reach` for each lap.
Layer Riding(Layer layer, const Layer& head, double lap, float reach) {
  HoldCurves(layer);
  const Cue& cue = layer.cue;
  const glm::vec3 front = glm::vec3(head.cue.forward + FrontOf(head), 0, head.cue.height) +
                          (head.cue.offset ? head.cue.offset->At(0.5F) : glm::vec3(0));
  layer.cue = {
      .height = cue.height - front.z,
      .forward = cue.forward - front.x - reach * static_cast<float>((cue.start - head.cue.start) / lap),
      .life = lap,
      .lift = cue.lift,
      .palette = cue.palette,
      .offset = cue.offset};
  const float turns = std::round(layer.spin_degrees * static_cast<float>(lap) / 360);
  if (layer.spin_degrees != 0)
    layer.spin_degrees =
        std::copysign(std::max(std::abs(turns), 1.0F), layer.spin_degrees) * 360 / static_cast<float>(lap);
  // A stroke is held where it is whole.
  if (layer.kind->is_stroke) layer.progress = layer.alpha = Envelope();
  layer.is_held = true;
  return layer;
}

}  // namespace

std::vector<std::string> PartsOf(const Effect& effect) {
  std::vector<const Cue*> cues;
  cues.reserve(effect.layers.size());
  for (const Layer& layer : effect.layers) cues.push_back(&layer.cue);
  std::ranges::stable_sort(cues, {}, &Cue::start);
  std::vector<std::string> parts;
  for (const Cue* cue : cues) {
    if (!cue->part.empty() && std::ranges::count(parts, cue->part) == 0) parts.push_back(cue->part);
  }
  return parts;
}

Flight FlightOf(const Effect& effect, float reach) {
  std::vector<Layer> layers;
  std::ranges::copy_if(effect.layers, std::back_inserter(layers),
                       [](const Layer& layer) { return layer.cue.part == kFlightPart; });
  const Layer& head = *std::ranges::min_element(layers, {}, [](const Layer& each) { return each.cue.start; });
  const double lap = effect.LifeOf(head);
  Effect loop{.palette = effect.palette, .size = effect.size, .speed = effect.speed, .repeat = lap};
  for (const Layer& layer : layers) loop.layers.push_back(Riding(layer, head, lap, reach / effect.size));
  return {std::move(loop), reach / static_cast<float>(lap),
          /*is_on_ground=*/!head.cue.bone && head.cue.height < kLeastFlyingHeight};
}

std::vector<Effect> FormsOf(const Effect& effect) {
  if (std::ranges::count(PartsOf(effect), kFlightPart) == 0) return {effect};
  return {effect, FlightOf(effect, /*reach=*/1).effect};
}

}  // namespace kiln
