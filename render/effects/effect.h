// An effect, with all that it inherits. docs/effects.md describes each field. Lengths are in tiles, and times
// in seconds of the effect's own, which pass `speed` times as fast as the game's.
#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <vector>

#include "render/stage/sketch.h"

namespace kiln {

struct ShapeKind;

// A value that changes over a life, in straight lines between keys of (t, value).
struct Envelope {
  // It holds its first and last values outside them.
  float At(float t) const;

  // At least one, in order of t.
  std::vector<glm::vec2> keys{{0, 1}};
};

enum class Anchor { kOrigin, kTarget, kTargets, kChain, kFan, kHop, kRest };
inline constexpr std::array kAnchorNames = {"origin", "target", "targets", "chain", "fan", "hop", "rest"};

// Where and when the copies of a layer or a light play.
struct Cue {
  Anchor at = Anchor::kOrigin;
  float height = 0;
  float forward = 0;
  double start = 0;
  double stagger = 0;
  // If unset, it is a lap of an effect that loops, or else the usual.
  std::optional<double> life;
  bool stay = false;
  std::optional<Envelope> travel;
  float arc = 0;
  Envelope lift;
  std::optional<Palette> palette;
};

struct Layer {
  const ShapeKind* kind = nullptr;
  // In the order of the kind's.
  std::vector<float> parameters;
  Cue cue;
  // Those that are unset are the kind's, or 1 in a layer that fills a loop.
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
  static constexpr double kUsualLife = 0.4;

  Cue cue{.height = 1};
  int tone = 2;
  float range = 4;
  // In lumens. If unset, it dies away, or is steady in a light that fills a loop.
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
  // How long a copy plays, with what it has shed.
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
  // If positive, it starts over this often.
  double repeat = 0;
  // When the first target flinches. If unset, that is worked out from the layers.
  std::optional<double> strike;
};

}  // namespace kiln
