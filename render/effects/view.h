#pragma once

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "render/core/projection.h"

namespace kiln {

// A projection as shapes need it, to face the camera. Offsets on the screen are (right, up), in tiles.
class EffectView {
 public:
  explicit EffectView(const Projection& projection = {});

  glm::vec2 ToScreen(const glm::vec3& offset) const {
    return {glm::dot(offset, right_), glm::dot(offset, screen_rise_)};
  }
  // Returns an offset that faces the camera.
  glm::vec3 FromScreen(glm::vec2 offset) const { return offset.x * right_ + offset.y * up_; }
  // Returns `point` moved by such an offset, and kept out of the ground.
  glm::vec3 Beside(const glm::vec3& point, glm::vec2 offset) const {
    return AboveGround(point + FromScreen(offset), point.z);
  }
  // Slides a point up its ray until it is out of the ground, or no deeper in it than the height `from`.
  glm::vec3 AboveGround(const glm::vec3& point, float from) const;

  // These convert between game offsets and (right, away) on the ground, which is not foreshortened.
  glm::vec2 ToGround(const glm::vec3& offset) const {
    return {glm::dot(offset, right_), glm::dot(offset, away_)};
  }
  glm::vec3 FromGround(glm::vec2 offset) const { return offset.x * right_ + offset.y * away_; }

  // Adding this brings a point nearer without moving it on the screen. In the oblique view it rises by 1.
  const glm::vec3& nearer() const { return nearer_; }
  // Returns how many steps of nearer() a point is in front of the origin.
  float NearnessOf(const glm::vec3& point) const { return glm::dot(point, nearer_) / 2; }
  // These return the length on the screen of a tile that runs away from the viewer, and of one that rises.
  float ground_scale() const { return ToScreen(away_).y; }
  float height_scale() const { return screen_rise_.z; }
  // Seen from above, what stands upright would not show. Adding this to its up leans it up the screen.
  glm::vec3 Lean() const;
  // Seen edge on, what is level would not show. Returns the rise that tips an offset's far side up into view.
  float TipOf(const glm::vec3& offset) const { return tip_ * glm::dot(offset, away_); }
  // Returns whether the ground is seen edge on, or from below, and so hides nothing.
  bool is_level() const { return is_level_; }

 private:
  glm::vec3 right_;
  glm::vec3 away_;
  // Its dot product with an offset says how far up the screen that goes.
  glm::vec3 screen_rise_;
  glm::vec3 up_;
  glm::vec3 nearer_;
  bool is_level_;
  float tip_ = 0;
};

}  // namespace kiln
