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
inline constexpr glm::vec3 kUp(0, 0, 1);

inline glm::vec2 Polar(float radians, float radius = 1) {
  return {radius * std::cos(radians), radius * std::sin(radians)};
}
// `vector` turned by the angle of the unit vector `by`.
inline glm::vec2 Turned(glm::vec2 vector, glm::vec2 by) {
  return vector.x * by + vector.y * glm::vec2(-by.y, by.x);
}
// From 0 up to 1 and back, as `share` goes from 0 to 1.
inline float Hump(float share) { return std::max(std::sin(kPi * Saturate(share)), 0.0F); }
inline float EaseOut(float share) { return 1 - (1 - Saturate(share)) * (1 - Saturate(share)); }

// The view shows the ground unforeshortened, so a level offset serves to face the camera. These convert
// between offsets in the game, and those to the right and up the screen, both in tiles.
inline glm::vec3 FromScreen(glm::vec2 offset) {
  return glm::vec3(offset.x - offset.y, -offset.x - offset.y, 0) * 0.70711F;
}
inline glm::vec2 ToScreen(const glm::vec3& offset) {
  return {0.70711F * (offset.x - offset.y), offset.z - 0.70711F * (offset.x + offset.y)};
}
// Moves a point up by 1 and not at all on the screen.
inline constexpr glm::vec3 kAlongView(0.70711F, 0.70711F, 1);

// One copy of a layer at one instant: all that a shape needs in order to draw itself.
struct LiveLayer {
  // A parameter, as written or as a whole number.
  float operator[](std::string_view name) const { return layer.parameters[layer.kind->IndexOf(name)]; }
  int Count(std::string_view name) const { return static_cast<int>((*this)[name]); }
  bool Is(std::string_view name) const { return (*this)[name] != 0; }
  // A length, with the layer's scale.
  float Scaled(std::string_view name) const { return (*this)[name] * size; }

  // These give points of the game, with the layer's scale and spin. This one is from (forward, right, up).
  glm::vec3 At(const glm::vec3& local) const;
  glm::vec3 Around(float radians, float radius, float up = 0) const {
    return At({Polar(radians, radius), up});
  }
  // From right and up the screen, and `nudge` in front, so that a body does not hide it.
  glm::vec3 Facing(glm::vec2 offset, float nudge = 1.4F) const;
  // A share of the way along its hop, lobbed by `arc`. With no hop, the way runs `length` forward.
  glm::vec3 Along(float share, float length) const;

  // From 0 up to 1, for one of the draws of one of its parts. It lasts until the next `reshape`.
  float Random(int part, int draw) const { return static_cast<float>(ShareOfPlace(part, draw, seed)); }
  float Random(int part, int draw, float low, float high) const {
    return glm::mix(low, high, Random(part, draw));
  }
  // How many cycles have passed, at about `rate` a second. A steady layer fits a whole number into its life.
  float Cycles(float rate) const;
  // A sine wave of such cycles.
  float Wave(float rate, float offset = 0) const { return std::sin(kTurn * (Cycles(rate) + offset)); }
  // How far through its life it is for the purpose of wearing away, which a steady layer never does.
  float Wear() const { return steady ? 0.25F : t; }

  const Layer& layer;
  // Where it stood at another age.
  absl::FunctionRef<glm::vec3(float age)> origin_at;
  // 0 for the caster, or which target from 1.
  int mobile;
  uint32_t seed;
  float life;
  float age;
  float t;
  // Whether it fills a lap of a loop, and so must end just as it starts.
  bool steady;
  float progress;
  float alpha;
  // Added to every tone. A glow that fades of its own accord cools too, or it would turn grey.
  float cooling;
  float size;
  float flat;
  glm::vec3 origin;
  // Unit vectors of the way that it faces, before and after its spin.
  glm::vec2 facing;
  glm::vec2 spun;
  // -1 if it is mirrored, or else 1.
  float right;
  // A unit vector of the way that it moves, or else faces.
  glm::vec3 heading;
  std::optional<glm::vec3> hop_end;
  // How high the hop is lobbed.
  float lob;
};

}  // namespace kiln
