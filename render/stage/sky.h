#pragma once

#include <glm/vec3.hpp>

namespace kiln {

// The light of a time of day. Colours are linear: a white surface that faces one of them shows that colour.
struct Sky {
  // A unit vector in game space. At night it is the moon's.
  glm::vec3 to_sun;
  glm::vec3 sunlight;
  // From above and from below.
  glm::vec3 skylight;
  glm::vec3 bounce;
};

// The sun rises in the east at 6, stands in the south at 12 and sets in the west at 18, on a great circle.
// The moon does the same from 18 to 6. Neither is taken lower than 10 degrees, which bounds the length of
// shadows.
struct SunPath {
  double noon_degrees = 55;
  // Turns the whole path clockwise, as seen from above.
  double turn_degrees = 0;
};

Sky SkyAt(double hour, const SunPath& path = {});

}  // namespace kiln
