#pragma once

#include <functional>

#include "render/effects/effect.h"

namespace kiln {

// The characters that an effect plays on. Mobile 0 is the caster, and the rest are the targets in order.
struct Mobiles {
  int targets = 0;
  // Returns where a mobile's feet are, at a game time.
  std::function<glm::vec3(int mobile, double seconds)> position;
  // The direction that the caster faces when there is no target to turn to.
  glm::vec2 facing{0, 1};
  // Returns where one of its bones is. Only an effect that names a bone needs it.
  std::function<glm::vec3(int mobile, const std::string& bone, double seconds)> bone;
};

// What all the copies of one playing of an effect share.
struct CueSetting {
  // Converts a time on the effect's own clock to game seconds.
  double SecondsOf(double own) const { return delay + own / speed; }

  Mobiles mobiles;
  double delay;
  double speed;
  float size;
  // The direction from the caster to the first target.
  glm::vec2 facing;
  // The sign of the right-hand side, which is -1 if the effect is mirrored.
  float right;
};

// The mobile that a copy stands on, and the one at which its hop or its travel ends.
struct Hop {
  int from;
  int to;
};

// One copy of a cue, in one lap. Its methods take an age, which may be before its start or after its end.
struct CueCopy {
  float t() const { return ShareAt(age); }
  glm::vec3 OriginAt(double at_age) const;
  // Returns the same, but aimed at where its target's bone is now, so that a flinch puts no kink in a trail.
  glm::vec3 PathAt(double at_age) const;
  glm::vec3 EndAt(double at_age) const;
  glm::vec3 BoneAt(int mobile, const std::string& bone, double at_age) const;
  glm::vec2 FacingAt(double at_age) const;
  // Returns the unit direction that it moves in now, or that it faces if it is still.
  glm::vec3 Heading() const;

  const CueSetting& setting;
  const Cue& cue;
  Hop hop;
  int number;
  int64_t lap;
  double start;
  double life;
  double age;
  // Whether it lasts a whole lap of a loop.
  bool steady;
  // For a particle's child, where the particle died. It stands there in place of a mobile.
  std::optional<glm::vec3> birthplace;

 private:
  float ShareAt(double at_age) const;
  glm::vec3 FeetAt(int mobile, double at_age) const;
  glm::vec3 RiseAt(double at_age) const;
  glm::vec3 StartAt(double at_age) const;
  // Returns its origin, if it travels to `end`.
  glm::vec3 PlaceAt(double at_age, const glm::vec3& end) const;
};

}  // namespace kiln
