// The town's camera, and measurements along its axes.
#pragma once

#include "render/core/camera.h"
#include "render/painted/town.h"

namespace kiln::painted {

// Returns how far right and up a point is along the axes of a camera with this pitch, wherever that stands.
glm::dvec2 Measure(const glm::dvec3& point, double pitch);
// Returns how far towards that camera the point is.
double NearnessOf(const glm::dvec3& point, double pitch);

// Returns how far a plane must be raised to keep its place in the frame, once it is this much nearer in z.
double LiftFor(double nearer, double pitch);

// Returns the camera of a shot. A reveal, from 0 to 1, swings it round the point that it looks at.
Camera CameraOf(const Rig& rig, const Shot& shot, double aspect, double reveal = 0);

}  // namespace kiln::painted
