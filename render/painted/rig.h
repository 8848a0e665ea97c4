// The camera's arithmetic.
#pragma once

#include <glm/mat4x4.hpp>

#include "render/painted/town.h"

namespace kiln::painted {

// How far right and up a point is along the axes of a camera with this pitch, wherever that stands.
glm::dvec2 Measure(const glm::dvec3& point, double pitch);
// How far towards that camera it is.
double NearnessOf(const glm::dvec3& point, double pitch);

// What a plane must be raised by to keep its place in the frame, once it is this much nearer in z.
double LiftFor(double nearer, double pitch);

struct View {
  // A reveal, from 0 to 1, swings it round the point that it looks at.
  View(const Rig& rig, const Shot& shot, double aspect, double reveal = 0);

  // From (-1, -1) at the top left to (1, 1). Depth is 1 at the near plane and 0 infinitely far away.
  glm::dmat4 ToClip() const;
  // The way from the eye through such a place.
  glm::dvec3 RayAt(const glm::dvec2& place) const;

  glm::dvec3 eye;
  glm::dvec3 right;
  glm::dvec3 up;
  glm::dvec3 back;
  // The tangents of half its width and height.
  glm::dvec2 spread;
};

}  // namespace kiln::painted
