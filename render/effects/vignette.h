#pragma once

#include <memory>

#include "render/effects/playback.h"
#include "render/effects/staging.h"
#include "render/toon/stage.h"

namespace kiln {

inline uint32_t SeedOf(int64_t seed) { return static_cast<uint32_t>(seed ^ seed >> 32); }

// All that a vignette needs: the effect, its staging and the characters.
struct Performance {
  Effect effect;
  Spawn spawn;
  Staging staging;
  std::shared_ptr<const Character> caster;
  std::shared_ptr<const Character> target;
  // If false, the characters are invisible but keep their places and their timing.
  bool shows_characters = true;
  // The width and height of the screen area, in tiles, that everyone must stand in. They close up to fit.
  glm::vec2 room{1e6};
  // If set, the caster faces just this way, at its first target. Otherwise all are turned to show well.
  std::optional<glm::vec2> heading;
  // If set, nobody flinches or breathes. A sheet is played on characters that move in their own time.
  bool holds_still = false;
};

// A short scene of a caster repeating an effect on its targets. Times are real seconds from the first frame.
class Vignette : public StageAnimation {
 public:
  Vignette(Performance performance, const Projection& projection);

  StageFrame At(double seconds) const override;

  // Returns the time at which the effect is spawned.
  double impact() const { return impact_; }
  // Returns the time after which the scene repeats, which is infinite for a looping effect.
  double period() const { return period_; }

  // Returns the real time that the effect's first lap plays for, with its hit-stop.
  double duration() const { return playback_->End() + setup_.effect.hitstop.seconds; }

  const Effect& effect() const { return setup_.effect; }
  const Playback& playback() const { return *playback_; }
  // Returns where the caster (0) or a target starts. For a target that does not exist, it gives the caster's.
  glm::vec3 HomeOf(size_t mobile) const { return mobiles_[mobile < mobiles_.size() ? mobile : 0].home; }

 private:
  // An action that a mobile starts at a game time, and keeps up until the next one starts.
  struct Act {
    double start;
    std::string action;
  };
  // A move to another place, with `leap` as the height of its arc.
  struct Trip {
    double start;
    double seconds;
    glm::vec3 to;
    float leap = 0;
  };
  struct Mobile {
    // This is null for a target that is only a spot on the ground.
    const Character* character;
    glm::vec3 home;
    glm::vec2 facing;
    std::vector<Act> acts;
    std::vector<Trip> trips;
  };

  void Place(float texel);
  void PlanMovement();
  // Plans the flinches and the runs home, and returns the time at which they are all over.
  double PlanReactions();
  glm::vec3 PositionOf(const Mobile& mobile, double game_seconds) const;
  // Returns whether a mobile is the caster again, as its own target.
  bool IsCastersDouble(const Mobile& mobile) const;
  Actor ActorOf(size_t index, double game_seconds) const;
  glm::vec3 BoneOf(size_t index, const std::string& bone, double game_seconds) const;
  glm::ivec2 ShakeAt(double seconds) const;

  Performance setup_;
  EffectView view_;
  double impact_;
  std::vector<Mobile> mobiles_;
  std::optional<Playback> playback_;
  glm::vec3 focus_{0};
  double period_ = 0;
};

}  // namespace kiln
