#pragma once

#include <array>
#include <string>

namespace kiln {

// Where targets stand: near each other, in a line away from the caster, in an arc before it, or all round it.
// With kSelf, the caster is its own target.
enum class Layout { kCluster, kLine, kArc, kAround, kSelf };
inline constexpr std::array kLayoutNames = {"cluster", "line", "arc", "around", "self"};

enum class Movement { kStill, kDash, kLeap, kBlink, kSwap };
inline constexpr std::array kMovementNames = {"none", "dash", "leap", "blink", "swap"};

// Says how an effect is shown: where the characters stand, and what they do.
struct Staging {
  // The caster's clip. The effect is spawned at that clip's impact.
  std::string clip = "cast";
  int targets = 1;
  // The distance from the caster to the first target, or to where the caster lands.
  float reach = 3;
  Layout layout = Layout::kCluster;
  // With any movement but a swap, the effect's first target is the spot on which the caster lands.
  Movement movement = Movement::kStill;
  // Allies do not flinch.
  bool allies = false;
  // How far up the screen the view is moved, in tiles, to fit an effect that is tall or lies wide.
  float pan = 0;
};

}  // namespace kiln
