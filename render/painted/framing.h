// What the camera looks at.
#pragma once

#include "render/painted/journey.h"

namespace kiln::painted {

Shot ShotOf(const Magnet& magnet, const Rig& rig, const Journey& journey);

// Returns the magnets' shots, averaged by their weights where the traveller stands. The plain follow camera
// has whatever weight they leave.
Shot GoalAt(const glm::dvec3& feet, const Town& town, const Journey& journey);

// Returns the shot of a camera that follows that goal with an exponential lag. It depends on the time alone,
// not on any frame rate.
Shot FollowedAt(double seconds, const Town& town, const Journey& journey);

}  // namespace kiln::painted
