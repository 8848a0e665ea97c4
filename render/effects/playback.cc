#include "render/effects/playback.h"

#include "render/effects/shape_builder.h"

namespace kiln {
namespace {

// This absorbs rounding, so that a frame that falls on a start shows what starts and not what ends.
constexpr double kSlack = 1e-6;
// A light of this many lumens is about as bright as day.
constexpr float kDaylightLumens = 10'000;

bool IsHop(Anchor at) { return at == Anchor::kChain || at == Anchor::kFan || at == Anchor::kHop; }

glm::vec2 DirectionOr(const glm::vec2& offset, const glm::vec2& fallback) {
  return glm::length(offset) > 1e-3F ? glm::normalize(offset) : fallback;
}

}  // namespace

// One copy of a cue, in one lap.
class Playback::Copy {
 public:
  float t() const { return Saturate(static_cast<float>(age / life)); }
  bool steady() const { return std::abs(life - playback.effect_.repeat) < 1e-4; }

  glm::vec3 PlaceOf(int mobile, double at_age) const {
    return playback.mobiles_.position(mobile, playback.SecondsOf(start + (cue.stay ? 0 : at_age)));
  }

  glm::vec2 FacingAt(double at_age) const {
    if (!IsHop(cue.at)) return playback.facing_;
    return DirectionOr(PlaceOf(hop.to, at_age) - PlaceOf(hop.from, at_age), playback.facing_);
  }

  glm::vec3 RiseAt(double at_age) const {
    return kUp * (cue.height * playback.size_ * cue.lift.At(static_cast<float>(at_age / life)));
  }

  glm::vec3 OriginAt(double at_age) const {
    glm::vec3 foot =
        PlaceOf(hop.from, at_age) + glm::vec3(FacingAt(at_age) * cue.forward * playback.size_, 0);
    if (cue.travel) {
      const float share = cue.travel->At(static_cast<float>(at_age / life));
      foot = glm::mix(foot, PlaceOf(hop.to, at_age), share) +
             kUp * (4 * cue.arc * playback.size_ * share * (1 - share));
    }
    return foot + RiseAt(at_age);
  }

  glm::vec3 Heading() const {
    constexpr double kStep = 1e-3;
    const glm::vec3 move = OriginAt(age + kStep) - OriginAt(age - kStep);
    return glm::length(move) > 1e-4F ? glm::normalize(move) : glm::vec3(FacingAt(age), 0);
  }

  const Playback& playback;
  const Cue& cue;
  Hop hop;
  int number;
  int64_t lap;
  double start;
  double life;
  double age;
};

Playback::Playback(const Effect& effect, Spawn spawn, Mobiles mobiles)
    : effect_(effect),
      spawn_(spawn),
      mobiles_(std::move(mobiles)),
      size_(effect.size * spawn_.scale),
      facing_(mobiles_.facing) {
  if (mobiles_.targets > 0) facing_ = DirectionOr(mobiles_.position(1, 0) - mobiles_.position(0, 0), facing_);
}

std::vector<Playback::Hop> Playback::HopsOf(Anchor at) const {
  if (at == Anchor::kOrigin || (at == Anchor::kTarget && mobiles_.targets == 0))
    return {{0, std::min(mobiles_.targets, 1)}};
  const int last =
      at == Anchor::kTarget || at == Anchor::kHop ? std::min(mobiles_.targets, 1) : mobiles_.targets;
  std::vector<Hop> hops;
  for (int target = at == Anchor::kRest ? 2 : 1; target <= last; ++target) {
    hops.push_back(IsHop(at) ? Hop{at == Anchor::kChain ? target - 1 : 0, target} : Hop{target, 1});
  }
  return hops;
}

void Playback::ForEachCopy(const Cue& cue, double life, double span, double seconds,
                           const std::function<void(const Copy&)>& visit) const {
  const double now = (seconds - spawn_.delay) * effect_.speed + kSlack;
  const double repeat = effect_.repeat;
  const std::vector<Hop> hops = HopsOf(cue.at);
  for (int number = 0; number < std::ssize(hops); ++number) {
    const double first_start = cue.start + number * cue.stagger;
    const auto lap_at = [&](double own) {
      return static_cast<int64_t>(std::floor((own - first_start) / repeat));
    };
    for (int64_t lap = repeat > 0 ? lap_at(now - span) + 1 : 0, last = repeat > 0 ? lap_at(now) : 0;
         lap <= last; ++lap) {
      const double start = first_start + static_cast<double>(lap) * repeat;
      const bool is_playing = repeat > 0 ? lap >= 0 || spawn_.running : now >= start && now < start + span;
      if (is_playing) visit({*this, cue, hops[number], number, lap, start, life, std::max(now - start, 0.0)});
    }
  }
}

const Palette& Playback::PaletteOf(const Cue& cue) const {
  return cue.palette ? *cue.palette : spawn_.palette ? *spawn_.palette : effect_.palette;
}

void Playback::DrawLayer(const Layer& layer, uint32_t seed, const Copy& copy,
                         EffectGeometry& geometry) const {
  const ShapeKind& kind = *layer.kind;
  const bool steady = copy.steady() && !kind.is_stroke;
  const auto value = [&](const std::optional<Envelope>& own, const Envelope& fallback) {
    return own ? own->At(copy.t()) : steady ? 1 : fallback.At(copy.t());
  };
  // A steady layer spins on from lap to lap.
  const double spun_for = copy.age + (steady ? static_cast<double>(copy.lap) * copy.life : 0);
  const auto spin = static_cast<float>(std::fmod(layer.spin_degrees * spun_for, 360));
  const auto origin_at = [&](float age) { return copy.OriginAt(age); };
  const glm::vec2 facing = copy.FacingAt(copy.age);
  const LiveLayer live{
      .layer = layer,
      .origin_at = origin_at,
      .mobile = copy.hop.from,
      .seed =
          HashOfPlace(copy.number, layer.reshape > 0 ? static_cast<int>(copy.age / layer.reshape) : 0, seed),
      .life = static_cast<float>(copy.life),
      .age = static_cast<float>(copy.age),
      .t = copy.t(),
      .steady = steady,
      .progress = Saturate(value(layer.progress, kind.progress)),
      .alpha = Saturate(value(layer.alpha, kind.alpha)),
      .cooling = layer.solid || layer.alpha ? 0 : 2.5F * (1 - value(layer.alpha, kind.alpha)),
      .size = size_ * value(layer.scale, kind.scale),
      .flat = value(layer.flat_scale, kind.flat_scale),
      .origin = copy.OriginAt(copy.age),
      .facing = facing,
      .spun = Turned(facing, Polar(glm::radians(spin))),
      .right = spawn_.mirrored ? -1.0F : 1,
      .heading = copy.Heading(),
      .hop_end = IsHop(layer.cue.at)
                     ? std::optional(copy.PlaceOf(copy.hop.to, copy.age) + copy.RiseAt(copy.age))
                     : std::nullopt,
      .lob = layer.cue.travel ? 0 : layer.cue.arc * size_};
  if (live.size <= 0 || (live.alpha <= 0 && layer.solid)) return;
  ShapeBuilder shape(live, PaletteOf(layer.cue), geometry);
  kind.draw(live, shape);
}

void Playback::AddLight(const EffectLight& light, uint32_t seed, const Copy& copy,
                        EffectGeometry& geometry) const {
  constexpr double kFlickersPerSecond = 15;
  const float fallback = kDaylightLumens * (copy.steady() ? 0.4F : (1 - copy.t()) * (1 - copy.t()));
  const float lumens = light.intensity ? light.intensity->At(copy.t()) : fallback;
  const double dip =
      light.flicker * ShareOfPlace(static_cast<int>(copy.age * kFlickersPerSecond), copy.number, seed);
  // The square root approximates perceived brightness.
  const auto level = static_cast<float>(std::sqrt(lumens / kDaylightLumens) * (1 - dip));
  if (level > 0)
    geometry.lights.push_back(
        {copy.OriginAt(copy.age), PaletteOf(light.cue)[light.tone], level, light.range * size_});
}

EffectGeometry Playback::At(double seconds) const {
  EffectGeometry geometry{.tints = std::vector<Tint>(mobiles_.targets + 1)};
  for (int i = 0; i < std::ssize(effect_.layers); ++i) {
    const Layer& layer = effect_.layers[i];
    ForEachCopy(layer.cue, effect_.LifeOf(layer), effect_.SpanOf(layer), seconds,
                [&](const Copy& copy) { DrawLayer(layer, HashOfPlace(i, 0, spawn_.seed), copy, geometry); });
  }
  for (int i = 0; i < std::ssize(effect_.lights); ++i) {
    const EffectLight& light = effect_.lights[i];
    ForEachCopy(light.cue, effect_.LifeOf(light), effect_.LifeOf(light), seconds,
                [&](const Copy& copy) { AddLight(light, HashOfPlace(i, 1, spawn_.seed), copy, geometry); });
  }
  for (Tint& tint : geometry.tints) {
    if (tint.held_seconds) *tint.held_seconds /= effect_.speed;
  }
  return geometry;
}

double Playback::End() const {
  double end = 0;
  const auto include = [&](const Cue& cue, double span) {
    const auto copies = static_cast<double>(HopsOf(cue.at).size());
    if (copies > 0) end = std::max(end, cue.start + (copies - 1) * cue.stagger + span);
  };
  for (const Layer& layer : effect_.layers) include(layer.cue, effect_.SpanOf(layer));
  for (const EffectLight& light : effect_.lights) include(light.cue, effect_.LifeOf(light));
  return SecondsOf(end);
}

double Playback::StrikeOf(int target) const {
  // Returns when a layer first appears on that character, or arrives at it.
  const auto first_touch = [&](int mobile) {
    std::optional<double> first;
    for (const Layer& layer : effect_.layers) {
      const Cue& cue = layer.cue;
      const std::vector<Hop> hops = HopsOf(cue.at);
      for (int number = 0; number < std::ssize(hops); ++number) {
        if (cue.travel ? hops[number].to != mobile : IsHop(cue.at) || hops[number].from != mobile) continue;
        first = std::min(first.value_or(INFINITY),
                         cue.start + number * cue.stagger + (cue.travel ? effect_.LifeOf(layer) : 0));
      }
    }
    return first;
  };
  const double first = first_touch(1).value_or(0);
  return SecondsOf(first_touch(target).value_or(first) + (effect_.strike ? *effect_.strike - first : 0));
}

}  // namespace kiln
