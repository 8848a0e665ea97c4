#include "render/sheets/effect_take.h"

#include <algorithm>
#include <cmath>

#include "render/effects/live_layer.h"

namespace kiln {
namespace {

bool IsOnTargets(const Effect& effect, const std::string& part) {
  return part == kHitPart || std::ranges::all_of(effect.layers, [&](const Layer& layer) {
           const Anchor at = layer.cue.at;
           return (!part.empty() && layer.cue.part != part) || at == Anchor::kTarget ||
                  at == Anchor::kTargets || at == Anchor::kRest;
         });
}

std::optional<Flight> FlightIn(const Performance& show) {
  if (show.spawn.part != kFlightPart) return std::nullopt;
  return FlightOf(show.effect, show.staging.reach);
}

}  // namespace

EffectTake::EffectTake(const Performance& performance, const Projection& projection)
    : view_(projection),
      spawn_{.scale = performance.spawn.scale,
             .palette = performance.spawn.palette,
             .seed = performance.spawn.seed},
      flight_(FlightIn(performance)),
      is_on_targets_(IsOnTargets(performance.effect, performance.spawn.part)),
      heading_(performance.heading.value_or(view_.FromGround({1, 0}))),
      vignette_(performance, projection) {
  const double per_tile = projection.px_per_unit;
  const double hand = HeightOf(Mount::kHand);
  if (is_airborne())
    anchor_height_ = static_cast<float>(per_tile > 1 ? std::round(hand * per_tile) / per_tile : hand);
  const Playback playback = flight_ ? FlightPassing(0) : vignette_.playback();
  const double lap = effect().repeat / effect().speed;
  // The whole starts at its spawn, and a part at its own first layer.
  start_ = lap > 0                          ? playback.SecondsOf(0) + lap * std::ceil(playback.End() / lap)
           : performance.spawn.part.empty() ? 0
                                            : playback.Start();
  end_ = lap > 0 ? start_ + lap : playback.End();
}

Playback EffectTake::FlightPassing(double seconds) const {
  const glm::vec3 velocity(heading_ * flight_->speed * static_cast<float>(flight_->effect.speed), 0);
  const auto position = [=, this](int /*mobile*/, double at) {
    return velocity * static_cast<float>(at - seconds) + kUp * anchor_height_;
  };
  const auto bone = [=](int mobile, const std::string& /*bone*/, double at) { return position(mobile, at); };
  return {flight_->effect, spawn_, {0, position, heading_, bone}, view_};
}

EffectGeometry EffectTake::At(double seconds) const {
  if (flight_) return FlightPassing(seconds).At(seconds);
  EffectGeometry geometry = vignette_.playback().At(seconds);
  const glm::vec3 anchor = vignette_.HomeOf(is_on_targets_ ? 1 : 0);
  for (EffectMesh& mesh : geometry.meshes) {
    for (glm::vec3& position : mesh.positions) position -= anchor;
  }
  for (PointLight& light : geometry.lights) light.position -= anchor;
  return geometry;
}

}  // namespace kiln
