#pragma once

#include <functional>

#include "render/effects/effect.h"

namespace kiln {

// The settings that vary from one playing of an effect to another.
struct Spawn {
  double delay = 0;
  float scale = 1;
  // Replaces the effect's palette, but not those that layers set for themselves.
  std::optional<Palette> palette;
  uint32_t seed = 0;
  // If set, a looping effect starts as if it had always been playing.
  bool running = false;
  // Swaps its left and right, for a caster that swings backhand.
  bool mirrored = false;
};

// The characters that an effect plays on. Mobile 0 is the caster, and the rest are the targets in order.
struct Mobiles {
  int targets = 0;
  std::function<glm::vec3(int mobile, double seconds)> position;
  // The direction that the caster faces when there is no target to turn to.
  glm::vec2 facing{0, 1};
};

// Works out what a spawned effect shows at any time, with no state between calls. The effect must outlive it.
// Times are in game seconds since the spawn.
class Playback {
 public:
  Playback(const Effect& effect, Spawn spawn, Mobiles mobiles);

  EffectGeometry At(double seconds) const;

  // Converts a time on the effect's own clock to game seconds.
  double SecondsOf(double own) const { return spawn_.delay + own / effect_.speed; }
  // Returns when the last layer or light of the first lap ends.
  double End() const;
  // Returns when a target, counted from 1, is first hit.
  double StrikeOf(int target) const;

 private:
  // The mobile that a copy stands on, and the one at which its hop or its travel ends.
  struct Hop {
    int from;
    int to;
  };
  class Copy;

  std::vector<Hop> HopsOf(Anchor at) const;
  // Visits each copy of each lap that is playing.
  void ForEachCopy(const Cue& cue, double life, double span, double seconds,
                   const std::function<void(const Copy&)>& visit) const;
  void DrawLayer(const Layer& layer, uint32_t seed, const Copy& copy, EffectGeometry& geometry) const;
  void AddLight(const EffectLight& light, uint32_t seed, const Copy& copy, EffectGeometry& geometry) const;
  const Palette& PaletteOf(const Cue& cue) const;

  const Effect& effect_;
  Spawn spawn_;
  Mobiles mobiles_;
  float size_;
  glm::vec2 facing_;
};

}  // namespace kiln
