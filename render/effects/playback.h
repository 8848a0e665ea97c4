#pragma once

#include <functional>

#include "render/effects/effect.h"

namespace kiln {

// How one playing of an effect differs from another.
struct Spawn {
  double delay = 0;
  float scale = 1;
  // In place of the effect's. Layers that have their own keep them.
  std::optional<Palette> palette;
  uint32_t seed = 0;
  // Whether a loop has always been playing.
  bool running = false;
  // Swaps its left and right, for a caster that swings backhand.
  bool mirrored = false;
};

// Those whom an effect plays on. Mobile 0 is the caster, and the rest are the targets in order.
struct Mobiles {
  int targets = 0;
  std::function<glm::vec3(int mobile, double seconds)> position;
  // The caster's, for when no target gives one.
  glm::vec2 facing{0, 1};
};

// An effect that has been spawned, and must outlive this. It keeps no state between instants. Times are the
// game's, from the spawn.
class Playback {
 public:
  Playback(const Effect& effect, Spawn spawn, Mobiles mobiles);

  Sketch At(double seconds) const;

  // For a moment of the effect's own time.
  double SecondsOf(double own) const { return spawn_.delay + own / effect_.speed; }
  // When the last layer or light of its first lap is over.
  double End() const;
  // When a target, from 1, is first hit.
  double StrikeOf(int target) const;

 private:
  // Where one copy stands, and where its hop or its travel ends.
  struct Hop {
    int from;
    int to;
  };
  class Copy;

  std::vector<Hop> HopsOf(Anchor at) const;
  // Visits each copy of each lap that is playing.
  void ForEachCopy(const Cue& cue, double life, double span, double seconds,
                   const std::function<void(const Copy&)>& visit) const;
  void DrawLayer(const Layer& layer, uint32_t seed, const Copy& copy, Sketch& sketch) const;
  void AddLight(const EffectLight& light, uint32_t seed, const Copy& copy, Sketch& sketch) const;
  const Palette& PaletteOf(const Cue& cue) const;

  const Effect& effect_;
  Spawn spawn_;
  Mobiles mobiles_;
  float size_;
  glm::vec2 facing_;
};

}  // namespace kiln
