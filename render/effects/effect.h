// An effect's description, with inheritance already resolved. docs/effects.md describes each field. Lengths
// are in tiles. Times are in the effect's own seconds, which pass `speed` times as fast as the game's.
#pragma once

#include <glm/vec2.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "render/toon/effect_geometry.h"

namespace kiln {

struct LayerArt;
struct ShapeKind;

// How a value arrives at a key: at a steady pace, gathering speed, slowing down, both, or in one jump.
enum class Ease { kLinear, kIn, kOut, kInOut, kStep };
inline constexpr std::array kEaseNames = {"linear", "in", "out", "in_out", "step"};

// A value that changes over a lifetime, between keys of (t, value).
struct Envelope {
  static Envelope Constant(float value) { return {{{0, value}}}; }

  // Returns the value at `t`. Before the first key and after the last, it stays constant.
  float At(float t) const;

  // There is at least one key, and they are sorted by t.
  std::vector<glm::vec2> keys{{0, 1}};
  // Keys that have no entry here are reached linearly.
  std::vector<Ease> eases;
};

// A vector with an envelope for each axis.
struct VectorEnvelope {
  glm::vec3 At(float t) const { return {axes[0].At(t), axes[1].At(t), axes[2].At(t)}; }

  std::array<Envelope, 3> axes;
};

// The name of a bone or a file, and where it was written, to report it if there is none.
struct Mention {
  explicit operator bool() const { return !text.empty(); }

  std::string text;
  std::string file;
  std::string pointer;
  // Whether one of Kiln's own effects wrote it.
  bool is_built_in = false;
};

enum class Anchor { kOrigin, kTarget, kTargets, kChain, kFan, kHop, kRest };
inline constexpr std::array kAnchorNames = {"origin", "target", "targets", "chain", "fan", "hop", "rest"};

inline bool IsHop(Anchor at) { return at == Anchor::kChain || at == Anchor::kFan || at == Anchor::kHop; }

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
  // Forward, to the right and up.
  std::optional<VectorEnvelope> offset;
  // The bones at which a copy stands, and at which its hop or its travel ends.
  Mention bone;
  Mention to_bone;
  std::string part;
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
  // This is added to every tone. If it is unset, a glow that fades by default cools as it does.
  std::optional<Envelope> tone;
  std::optional<Envelope> dissolve;
  // Degrees of roll, pitch and yaw.
  std::optional<VectorEnvelope> rotate;
  float spin_degrees = 0;
  double reshape = 0;
  bool solid = false;
  // Whether it is steady in a loop even if its shape is a stroke.
  bool is_held = false;
  float emission = 1;
  // The parameters that were given as a least and a greatest value, by name.
  std::map<std::string_view, glm::vec2> ranges;
  Mention picture;
  Mention model;
  Mention mask;
  // What those three files hold. It is null until they have been loaded.
  std::shared_ptr<const LayerArt> art;
  // The layers that play where each particle dies.
  std::vector<Layer> children;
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
  // Returns how long a copy stays visible: its life, plus the time that its trail or its children linger.
  double SpanOf(const Layer& layer) const;
  // Returns how many laps of a loop overlap in something that stays for `span`.
  double LapsAtOnce(double span) const;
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

// These return the span and the life of a particle's child, which plays once whether or not its effect loops.
inline double SpanOfChild(const Layer& child) { return Effect().SpanOf(child); }
inline double LifeOfChild(const Layer& child) { return Effect().LifeOf(child); }

// Calls `visit` with each of these layers, and with their children at any depth.
template <typename Layers, typename Visit>
void ForEachLayer(Layers& layers, const Visit& visit) {
  for (auto& layer : layers) {
    visit(layer);
    ForEachLayer(layer.children, visit);
  }
}

}  // namespace kiln
