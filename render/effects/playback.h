#pragma once

#include <absl/functional/function_ref.h>

#include "render/effects/cue_copy.h"
#include "render/effects/view.h"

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
  // If not empty, only the layers and lights of this part are shown.
  std::string part;
};

// Works out what a spawned effect shows at any time, with no state between calls. The effect must outlive it.
// Times are in game seconds since the spawn.
class Playback {
 public:
  Playback(const Effect& effect, Spawn spawn, Mobiles mobiles, const EffectView& view = EffectView());

  EffectGeometry At(double seconds) const;

  // Converts a time on the effect's own clock to game seconds.
  double SecondsOf(double own) const { return setting_.SecondsOf(own); }
  // Returns when the first layer that is shown starts.
  double Start() const;
  // Returns when the last layer or light of the first lap ends.
  double End() const;
  // Returns when a target, counted from 1, is first hit.
  double StrikeOf(int target) const;
  // Returns for how long a tint has held a mobile's pose, if one holds it.
  std::optional<double> HeldFor(int mobile, double seconds) const;

 private:
  bool Shows(const Cue& cue) const { return spawn_.part.empty() || cue.part == spawn_.part; }
  std::vector<Hop> HopsOf(Anchor at) const;
  // Visits each copy of each lap that is playing.
  void ForEachCopy(const Cue& cue, double life, double span, double seconds,
                   absl::FunctionRef<void(const CueCopy&)> visit) const;
  void DrawLayer(const Layer& layer, const Palette& palette, uint32_t seed, const CueCopy& copy,
                 EffectGeometry& geometry) const;
  void AddLight(const EffectLight& light, uint32_t seed, const CueCopy& copy, EffectGeometry& geometry) const;
  const Palette& PaletteOf(const Cue& cue) const;

  const Effect& effect_;
  Spawn spawn_;
  CueSetting setting_;
  EffectView view_;
};

}  // namespace kiln
