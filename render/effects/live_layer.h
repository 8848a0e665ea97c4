#pragma once

#include <absl/functional/function_ref.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "render/effects/shape.h"

namespace kiln {

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kTurn = 2 * kPi;
// Steps of this angle spread points evenly over a disc.
inline constexpr float kGoldenAngle = 2.39996F;
inline constexpr glm::vec3 kUp(0, 0, 1);

inline glm::vec2 Polar(float radians, float radius = 1) {
  return {radius * std::cos(radians), radius * std::sin(radians)};
}
// Rotates `vector` by the angle of the unit vector `by`.
inline glm::vec2 Turned(glm::vec2 vector, glm::vec2 by) {
  return vector.x * by + vector.y * glm::vec2(-by.y, by.x);
}
// Rises from 0 to 1 and falls back, as `share` goes from 0 to 1.
inline float Hump(float share) { return std::max(std::sin(kPi * Saturate(share)), 0.0F); }
inline float EaseOut(float share) { return 1 - (1 - Saturate(share)) * (1 - Saturate(share)); }

// The view does not foreshorten the ground, so a horizontal offset can stand in for one that faces the
// camera. These convert between game offsets and (right, up) on the screen, both in tiles.
inline glm::vec3 FromScreen(glm::vec2 offset) {
  return glm::vec3(offset.x - offset.y, -offset.x - offset.y, 0) * 0.70711F;
}
inline glm::vec2 ToScreen(const glm::vec3& offset) {
  return {0.70711F * (offset.x - offset.y), offset.z - 0.70711F * (offset.x + offset.y)};
}
// Adding this raises a point by 1 without moving it on the screen.
inline constexpr glm::vec3 kAlongView(0.70711F, 0.70711F, 1);

// One copy of a layer at one instant: all that a shape needs in order to draw itself.
struct LiveLayer {
  // These return a parameter of the shape as a number, a whole number or a switch.
  float operator[](std::string_view name) const { return layer.parameters[layer.kind->IndexOf(name)]; }
  int Count(std::string_view name) const { return static_cast<int>((*this)[name]); }
  bool Is(std::string_view name) const { return (*this)[name] != 0; }
  // Returns a length parameter times the layer's scale.
  float Scaled(std::string_view name) const { return (*this)[name] * size; }

  // These return points in game space, with the layer's scale and spin. At takes (forward, right, up).
  glm::vec3 At(const glm::vec3& local) const;
  glm::vec3 Around(float radians, float radius, float up = 0) const {
    return At({Polar(radians, radius), up});
  }
  // Takes an offset on the screen, and moves it `nudge` towards the viewer so that a body does not hide it.
  glm::vec3 Facing(glm::vec2 offset, float nudge = 1.4F) const;
  // Returns the point a fraction of the way along the hop's arc. With no hop, the path runs `length` forward.
  glm::vec3 Along(float share, float length) const;

  // Returns a random number in [0, 1), which `part` and `draw` select. It changes only at each `reshape`.
  float Random(int part, int draw) const { return static_cast<float>(ShareOfPlace(part, draw, seed)); }
  float Random(int part, int draw, float low, float high) const {
    return glm::mix(low, high, Random(part, draw));
  }
  // Returns the cycles so far, at about `rate` a second. A steady layer fits a whole number into its life.
  float Cycles(float rate) const;
  // Returns a sine wave over those cycles.
  float Wave(float rate, float offset = 0) const { return std::sin(kTurn * (Cycles(rate) + offset)); }
  // Returns how far the shape has worn away: `t`, or a constant for a steady layer, which never wears.
  float Wear() const { return steady ? 0.25F : t; }

  const Layer& layer;
  // Returns where the layer stood at another age.
  absl::FunctionRef<glm::vec3(float age)> origin_at;
  // The character that it plays on: 0 for the caster, or a target counted from 1.
  int mobile;
  uint32_t seed;
  float life;
  float age;
  float t;
  // Whether it lasts a whole lap of a loop, and so must end just as it starts.
  bool steady;
  float progress;
  float alpha;
  // This is added to every tone. A glow that fades by default also cools, or it would turn grey.
  float cooling;
  float size;
  float flat;
  glm::vec3 origin;
  // The unit direction that it faces, before and after its spin.
  glm::vec2 facing;
  glm::vec2 spun;
  // The sign of its right-hand side, which is -1 if it is mirrored.
  float right;
  // The unit direction that it moves in, or that it faces if it is still.
  glm::vec3 heading;
  std::optional<glm::vec3> hop_end;
  // The height of the hop's arc.
  float lob;
};

}  // namespace kiln
