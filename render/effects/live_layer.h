#pragma once

#include <absl/functional/function_ref.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "render/effects/shape.h"
#include "render/effects/view.h"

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
template <typename Vector>
Vector UnitOr(const Vector& vector, const Vector& fallback) {
  const float length = glm::length(vector);
  return length > 1e-6F ? vector / length : fallback;
}
// Rises from 0 to 1 and falls back, as `share` goes from 0 to 1.
inline float Hump(float share) { return std::max(std::sin(kPi * Saturate(share)), 0.0F); }
inline float EaseOut(float share) { return 1 - (1 - Saturate(share)) * (1 - Saturate(share)); }

// Returns the axes (forward, right, up) of something that heads along a unit vector, and does not roll.
glm::mat3 AxesAlong(const glm::vec3& heading, glm::vec2 facing);

// One copy of a layer at one instant: all that a shape needs in order to draw itself.
struct LiveLayer {
  // These return a parameter of the shape as a number, a whole number or a switch.
  float operator[](std::string_view name) const { return layer.parameters[layer.kind->IndexOf(name)]; }
  int Count(std::string_view name) const { return static_cast<int>((*this)[name]); }
  bool Is(std::string_view name) const { return (*this)[name] != 0; }
  // Returns a length parameter times the layer's scale.
  float Scaled(std::string_view name) const { return (*this)[name] * size; }

  // These return points in game space, with the layer's scale and rotation. At takes (forward, right, up).
  glm::vec3 At(const glm::vec3& local) const;
  glm::vec3 Around(float radians, float radius, float up = 0) const {
    return At({Polar(radians, radius), up});
  }
  // Returns an offset from the origin, raised or lowered as the view tips what is level.
  glm::vec3 Tipped(const glm::vec3& offset) const { return offset + kUp * view.TipOf(offset); }
  // Takes an offset on the screen, and moves it `nudge` towards the viewer so that a body does not hide it.
  glm::vec3 Facing(glm::vec2 offset, float nudge = 1.4F) const;
  // Returns the point a fraction of the way along the hop's arc. With no hop, the path runs `length` forward.
  glm::vec3 Along(float share, float length) const;
  // Returns the layer's up, for a flat shape, with the view's lean.
  glm::vec3 Upright() const;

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
  const EffectView& view;
  // These return where the layer, and the hand that holds its character's weapon, stood at another age.
  absl::FunctionRef<glm::vec3(float age)> origin_at;
  absl::FunctionRef<glm::vec3(float age)> grip_at;
  // Draws the layer's children for a particle that died at `place`, that many seconds ago.
  absl::FunctionRef<void(int particle, const glm::vec3& place, float age)> draw_children;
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
  // This is added to every tone.
  float tone_shift;
  float dissolve;
  float size;
  float flat;
  glm::vec3 origin;
  // The unit direction that it faces, before and after its spin.
  glm::vec2 facing;
  glm::vec2 spun;
  // Takes (forward, right, up) through its spin and rotation, and mirrors it if the caster swings backhand.
  glm::mat3 turn;
  // The unit vector by which those turn a shape that faces the camera.
  glm::vec2 screen_turn;
  // The unit direction that it moves in, or that it faces if it is still.
  glm::vec3 heading;
  // Where its hop or its travel would end.
  glm::vec3 end;
  // The height of the hop's arc.
  float lob;
};

}  // namespace kiln
