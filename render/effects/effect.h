// An effect's description, with inheritance already resolved. docs/effects.md describes each field. Lengths
// are in tiles. Times are in the effect's own seconds, which pass `speed` times as fast as the game's.
#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <vector>

#include "render/toon/effect_geometry.h"

namespace kiln {

struct ShapeKind;

// A value that changes over a lifetime, linearly between keys of (t, value).
struct Envelope {
  // Returns the value at `t`. Before the first key and after the last, it stays constant.
  float At(float t) const;

  // There is at least one key, and they are sorted by t.
  std::vector<glm::vec2> keys{{0, 1}};
};

enum class Anchor { kOrigin, kTarget, kTargets, kChain, kFan, kHop, kRest };
inline constexpr std::array kAnchorNames = {"origin", "target", "targets", "chain", "fan", "hop", "rest"};

// Says where and when the copies of a layer or a light play.
struct Cue {
  Anchor at = Anchor::kOrigin;
  float height = 0;
  float forward = 0;
  double start = 0;
  double stagger = 0;
  // If unset, it is one lap of a looping effect, or else the default of the shape or light.
  std::optional<double> life;
  bool stay = false;
  std::optional<Envelope> travel;
  float arc = 0;
  Envelope lift;
  std::optional<Palette> palette;
};

struct Layer {
  const ShapeKind* kind = nullptr;
  // The values, in the order of the shape's parameters.
  std::vector<float> parameters;
  Cue cue;
  // An unset envelope takes the shape's default, or is 1 in a layer that lasts a whole lap of a loop.
  std::optional<Envelope> scale;
  std::optional<Envelope> flat_scale;
  std::optional<Envelope> alpha;
  std::optional<Envelope> progress;
  float spin_degrees = 0;
  double reshape = 0;
  bool solid = false;
  float emission = 1;
};

struct EffectLight {
  static constexpr double kDefaultLife = 0.4;

  Cue cue{.height = 1};
  int tone = 2;
  float range = 4;
  // The brightness in lumens. If unset, it dies away, or is steady if the light lasts a whole lap of a loop.
  std::optional<Envelope> intensity;
  float flicker = 0;
};

// A hit-stop or a shake. Its length is in real seconds, whatever the effect's speed.
struct Beat {
  double at = 0;
  double seconds = 0;
  float texels = 0;
};

struct Effect {
  // Returns how long a copy stays visible: its life, plus the time that its trail lingers.
  double SpanOf(const Layer& layer) const;
  double LifeOf(const Layer& layer) const;
  double LifeOf(const EffectLight& light) const;

  Palette palette{};
  std::vector<Layer> layers;
  std::vector<EffectLight> lights;
  float size = 1;
  double speed = 1;
  Beat hitstop;
  Beat shake;
  // If positive, the effect loops with this period.
  double repeat = 0;
  // The time at which the first target flinches. If unset, it is worked out from the layers.
  std::optional<double> strike;
};

}  // namespace kiln
