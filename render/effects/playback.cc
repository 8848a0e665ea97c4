#include "render/effects/playback.h"

#include <glm/gtc/quaternion.hpp>

#include "render/effects/shape_builder.h"

namespace kiln {
namespace {

// This absorbs rounding, so that a frame that falls on a start shows what starts and not what ends.
constexpr double kSlack = 1e-6;
// A light of this many lumens is about as bright as day.
constexpr float kDaylightLumens = 10'000;

CueSetting SettingOf(const Effect& effect, const Spawn& spawn, Mobiles mobiles) {
  const glm::vec2 run = mobiles.targets > 0 ? mobiles.position(1, 0) - mobiles.position(0, 0) : glm::vec3(0);
  const glm::vec2 facing = glm::length(run) > 1e-3F ? glm::normalize(run) : mobiles.facing;
  return {std::move(mobiles),        spawn.delay, effect.speed,
          effect.size * spawn.scale, facing,      spawn.mirrored ? -1.0F : 1};
}

// Returns a copy's roll, pitch and yaw in radians. Its spin adds to the yaw.
glm::vec3 AnglesOf(const Layer& layer, const CueCopy& copy, bool steady) {
  // A steady layer spins on from lap to lap.
  const double spun_for = copy.age + (steady ? static_cast<double>(copy.lap) * copy.life : 0);
  const auto spin = static_cast<float>(std::fmod(layer.spin_degrees * spun_for, 360));
  const float right = copy.setting.right;
  const glm::vec3 own = layer.rotate ? layer.rotate->At(copy.t()) : glm::vec3(0);
  return glm::radians(glm::vec3(own.x * right, own.y, own.z * right + spin));
}

// A positive roll dips the right side, a positive pitch lifts the front, and a positive yaw turns right.
glm::mat3 TurnOf(const glm::vec3& angles, float right) {
  glm::mat3 turn = glm::mat3_cast(glm::quat(glm::vec3(-angles.x, -angles.y, angles.z)));
  turn[1] *= right;
  return turn;
}

}  // namespace

Playback::Playback(const Effect& effect, Spawn spawn, Mobiles mobiles, const EffectView& view)
    : effect_(effect),
      spawn_(std::move(spawn)),
      setting_(SettingOf(effect, spawn_, std::move(mobiles))),
      view_(view) {}

std::vector<Hop> Playback::HopsOf(Anchor at) const {
  const int targets = setting_.mobiles.targets;
  if (at == Anchor::kOrigin || (at == Anchor::kTarget && targets == 0)) return {{0, std::min(targets, 1)}};
  const int last = at == Anchor::kTarget || at == Anchor::kHop ? std::min(targets, 1) : targets;
  std::vector<Hop> hops;
  for (int target = at == Anchor::kRest ? 2 : 1; target <= last; ++target) {
    hops.push_back(IsHop(at) ? Hop{at == Anchor::kChain ? target - 1 : 0, target} : Hop{target, 1});
  }
  return hops;
}

void Playback::ForEachCopy(const Cue& cue, double life, double span, double seconds,
                           absl::FunctionRef<void(const CueCopy&)> visit) const {
  if (!Shows(cue)) return;
  const double now = (seconds - spawn_.delay) * effect_.speed + kSlack;
  const double repeat = effect_.repeat;
  const bool steady = std::abs(life - repeat) < 1e-4;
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
      if (is_playing)
        visit({setting_, cue, hops[number], number, lap, start, life, std::max(now - start, 0.0), steady});
    }
  }
}

const Palette& Playback::PaletteOf(const Cue& cue) const {
  return cue.palette ? *cue.palette : spawn_.palette ? *spawn_.palette : effect_.palette;
}

void Playback::DrawLayer(const Layer& layer, const Palette& palette, uint32_t seed, const CueCopy& copy,
                         EffectGeometry& geometry) const {
  const ShapeKind& kind = *layer.kind;
  const bool steady = copy.steady && (!kind.is_stroke || layer.is_held);
  const auto value = [&](const std::optional<Envelope>& own, const Envelope& fallback) {
    return own ? own->At(copy.t()) : steady ? 1 : fallback.At(copy.t());
  };
  const auto origin_at = [&](float age) { return copy.PathAt(age); };
  const auto grip_at = [&](float age) { return copy.BoneAt(copy.hop.from, "hand", age); };
  const auto draw_children = [&](int particle, const glm::vec3& place, float age) {
    for (int i = 0; i < std::ssize(layer.children); ++i) {
      const Layer& child = layer.children[i];
      const double own_age = age - child.cue.start;
      if (own_age < 0 || own_age >= SpanOfChild(child)) continue;
      DrawLayer(child, child.cue.palette.value_or(palette), HashOfPlace(particle, i, seed),
                {setting_, child.cue, copy.hop, copy.number, 0, copy.start + copy.age - own_age,
                 LifeOfChild(child), own_age, /*steady=*/false, place},
                geometry);
    }
  };
  const glm::vec2 facing = copy.FacingAt(copy.age);
  const glm::vec3 angles = AnglesOf(layer, copy, steady);
  const float alpha = value(layer.alpha, kind.alpha);
  // A glow that fades by default also cools, or it would turn grey.
  const float cooling = layer.solid || layer.alpha || layer.picture || layer.model ? 0 : 2.5F * (1 - alpha);
  const LiveLayer live{
      .layer = layer,
      .view = view_,
      .origin_at = origin_at,
      .grip_at = grip_at,
      .draw_children = draw_children,
      .mobile = copy.hop.from,
      .seed =
          HashOfPlace(copy.number, layer.reshape > 0 ? static_cast<int>(copy.age / layer.reshape) : 0, seed),
      .life = static_cast<float>(copy.life),
      .age = static_cast<float>(copy.age),
      .t = copy.t(),
      .steady = steady,
      .progress = Saturate(value(layer.progress, kind.progress)),
      .alpha = Saturate(alpha),
      .tone_shift = layer.tone ? layer.tone->At(copy.t()) : cooling,
      .dissolve = layer.dissolve ? layer.dissolve->At(copy.t()) : 0,
      .size = setting_.size * value(layer.scale, kind.scale),
      .flat = value(layer.flat_scale, kind.flat_scale),
      .origin = copy.OriginAt(copy.age),
      .facing = facing,
      .spun = Turned(facing, Polar(angles.z)),
      .turn = TurnOf(angles, setting_.right),
      .screen_turn = Polar(-angles.x - angles.z),
      .heading = copy.Heading(),
      .end = copy.EndAt(copy.age),
      .lob = layer.cue.travel ? 0 : layer.cue.arc * setting_.size};
  if (live.size <= 0 || (live.alpha <= 0 && layer.solid)) return;
  ShapeBuilder shape(live, palette, geometry);
  kind.draw(live, shape);
}

void Playback::AddLight(const EffectLight& light, uint32_t seed, const CueCopy& copy,
                        EffectGeometry& geometry) const {
  constexpr double kFlickersPerSecond = 15;
  const float fallback = kDaylightLumens * (copy.steady ? 0.4F : (1 - copy.t()) * (1 - copy.t()));
  const float lumens = light.intensity ? light.intensity->At(copy.t()) : fallback;
  const double dip =
      light.flicker * ShareOfPlace(static_cast<int>(copy.age * kFlickersPerSecond), copy.number, seed);
  // The square root approximates perceived brightness.
  const auto level = static_cast<float>(std::sqrt(lumens / kDaylightLumens) * (1 - dip));
  if (level > 0)
    geometry.lights.push_back(
        {copy.OriginAt(copy.age), PaletteOf(light.cue)[light.tone], level, light.range * setting_.size});
}

EffectGeometry Playback::At(double seconds) const {
  EffectGeometry geometry{.tints = std::vector<Tint>(setting_.mobiles.targets + 1)};
  for (int i = 0; i < std::ssize(effect_.layers); ++i) {
    const Layer& layer = effect_.layers[i];
    ForEachCopy(layer.cue, effect_.LifeOf(layer), effect_.SpanOf(layer), seconds, [&](const CueCopy& copy) {
      DrawLayer(layer, PaletteOf(layer.cue), HashOfPlace(i, 0, spawn_.seed), copy, geometry);
    });
  }
  for (int i = 0; i < std::ssize(effect_.lights); ++i) {
    const EffectLight& light = effect_.lights[i];
    ForEachCopy(light.cue, effect_.LifeOf(light), effect_.LifeOf(light), seconds, [&](const CueCopy& copy) {
      AddLight(light, HashOfPlace(i, 1, spawn_.seed), copy, geometry);
    });
  }
  return geometry;
}

double Playback::Start() const {
  std::optional<double> start;
  for (const Layer& layer : effect_.layers) {
    if (Shows(layer.cue)) start = std::min(start.value_or(INFINITY), layer.cue.start);
  }
  return SecondsOf(start.value_or(0));
}

double Playback::End() const {
  double end = 0;
  const auto include = [&](const Cue& cue, double span) {
    const auto copies = static_cast<double>(HopsOf(cue.at).size());
    if (copies > 0 && Shows(cue)) end = std::max(end, cue.start + (copies - 1) * cue.stagger + span);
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

std::optional<double> Playback::HeldFor(int mobile, double seconds) const {
  std::optional<double> held;
  for (const Layer& layer : effect_.layers) {
    if (layer.kind->name != "tint" || RangeOf(layer, "hold").x == 0) continue;
    ForEachCopy(layer.cue, effect_.LifeOf(layer), effect_.SpanOf(layer), seconds, [&](const CueCopy& copy) {
      if (copy.hop.from == mobile) held = copy.age / effect_.speed;
    });
  }
  return held;
}

}  // namespace kiln
