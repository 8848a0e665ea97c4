// What the camera looks at.
#pragma once

#include "render/painted/journey.h"

namespace kiln::painted {

Shot ShotOf(const Magnet& magnet, const Rig& rig, const Journey& journey);

// The magnets' shots, averaged by their weights where the traveller stands. The plain follow camera has
// whatever weight they leave.
Shot GoalAt(const glm::dvec3& feet, const Town& town, const Journey& journey);

// The camera follows that goal on an exponential. This depends on the time alone, not on any frame rate.
Shot FollowedAt(double seconds, const Town& town, const Journey& journey);

}  // namespace kiln::painted
