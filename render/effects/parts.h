// The named parts of an effect, which a game plays one after another.
#pragma once

#include <string>
#include <vector>

#include "render/effects/effect.h"

namespace kiln {

// The part that is baked as a loop about the projectile's head.
inline constexpr const char* kFlightPart = "flight";
// The part that is anchored on the target, wherever its layers stand.
inline constexpr const char* kHitPart = "hit";

// Returns the names of the parts that the layers are in, in the order in which they start.
std::vector<std::string> PartsOf(const Effect& effect);

// A projectile's flight, as a loop that rides on a caster who moves in a straight line.
struct Flight {
  Effect effect;
  // In tiles for each second of the effect's own.
  float speed;
  // Whether it runs along the ground, as a wave does.
  bool is_on_ground;
};

// Returns the flight of an effect that has that part, at the pace at which it crosses `reach` tiles.
Flight FlightOf(const Effect& effect, float reach);

// Returns the effect, and the loop that its flight is baked as if it has one. Limits apply to both.
std::vector<Effect> FormsOf(const Effect& effect);

}  // namespace kiln
