#pragma once

#include "render/effects/parts.h"
#include "render/effects/vignette.h"

namespace kiln {

// What one row of a baked sheet shows: an effect, or the part of it that the spawn names, with no characters.
// It is moved so that the sheet's anchor lies above the origin, on a whole texel.
class EffectTake : NonCopyable {
 public:
  EffectTake(const Performance& performance, const Projection& projection);

  EffectGeometry At(double seconds) const;

  // Returns the times between which it plays. A loop's are those of a lap over which the remains of earlier
  // laps are playing too.
  double start() const { return start_; }
  double end() const { return end_; }
  bool loops() const { return effect().repeat > 0; }
  bool is_airborne() const { return flight_ && !flight_->is_on_ground; }
  // Returns the anchor's height, which is 0 unless it is airborne.
  float anchor_height() const { return anchor_height_; }

 private:
  const Effect& effect() const { return flight_ ? flight_->effect : vignette_.effect(); }
  // Returns a playback of the flight in which its head passes over the origin at that time.
  Playback FlightPassing(double seconds) const;

  EffectView view_;
  Spawn spawn_;
  std::optional<Flight> flight_;
  // Whether its anchor is the first target's feet and not the caster's.
  bool is_on_targets_;
  glm::vec2 heading_;
  Vignette vignette_;
  float anchor_height_ = 0;
  double start_ = 0;
  double end_ = 0;
};

}  // namespace kiln
