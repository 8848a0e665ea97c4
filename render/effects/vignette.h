#pragma once

#include <memory>

#include "render/effects/playback.h"
#include "render/effects/staging.h"
#include "render/stage/tableau.h"

namespace kiln {

inline uint32_t SeedOf(int64_t seed) { return static_cast<uint32_t>(seed ^ seed >> 32); }

struct Performance {
  Effect effect;
  Spawn spawn;
  Staging staging;
  std::shared_ptr<const Character> caster;
  std::shared_ptr<const Character> target;
  // If not, they keep their places and their timing, unseen.
  bool shows_characters = true;
  // The tiles across and up the screen within which all must stand. They close up if they would not.
  glm::vec2 room{1e6};
};

// A caster plays an effect on its targets, over and over. Times are real, from the first frame.
class Vignette : public Playlet {
 public:
  // `texel` is the size of one, in tiles.
  Vignette(Performance performance, float texel);

  Tableau At(double seconds) const override;

  // When the effect is spawned.
  double impact() const { return impact_; }
  // After which all repeats. Infinite for an effect that loops.
  double period() const { return period_; }

  const Effect& effect() const { return show_.effect; }
  const Playback& playback() const { return *playback_; }
  // Where the caster, 0, or a target starts. A target that there is not gives the caster's.
  glm::vec3 HomeOf(size_t mobile) const { return mobiles_[mobile < mobiles_.size() ? mobile : 0].home; }

 private:
  // A stretch of a mobile's game time, which lasts until the next one starts.
  struct Act {
    double start;
    std::string action;
  };
  // A stretch in which it moves.
  struct Trip {
    double start;
    double seconds;
    glm::vec3 to;
    float leap = 0;
  };
  struct Mobile {
    // Null for a spot on the ground.
    const Character* character;
    glm::vec3 home;
    glm::vec2 facing;
    std::vector<Act> acts;
    std::vector<Trip> trips;
  };

  void Place();
  void PlanMovement();
  // Returns when all is over.
  double PlanReactions();
  glm::vec3 PositionOf(const Mobile& mobile, double game_seconds) const;
  Actor ActorOf(size_t index, double game_seconds, const Tint& tint) const;
  glm::ivec2 KickAt(double seconds) const;

  Performance show_;
  float texel_;
  double impact_;
  std::vector<Mobile> mobiles_;
  std::optional<Playback> playback_;
  glm::vec3 focus_{0};
  double period_ = 0;
};

}  // namespace kiln
