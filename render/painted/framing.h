// What the camera looks at.
#pragma once

#include "render/painted/journey.h"

namespace kiln::painted {

Shot ShotOf(const Magnet& magnet, const Rig& rig, const Journey& journey);

// Averages the magnets' shots by their weights at `feet`. The plain follow camera gets any weight left over.
Shot GoalAt(const glm::dvec3& feet, const Town& town, const Journey& journey);

// Returns the shot that follows that goal with an exponential lag. It depends on time alone, not frame rate.
Shot FollowedAt(double seconds, const Town& town, const Journey& journey);

}  // namespace kiln::painted
