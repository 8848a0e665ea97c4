// The lights that every shading model takes. shaders/light.glsl declares what shaders see of them.
#pragma once

#include <glm/vec3.hpp>

#include <span>
#include <vector>

#include "render/geometry/box.h"

namespace kiln {

struct LightUniforms;

// The light of a time of day. Colours are linear: a white surface that faces one of them shows that colour.
struct Sky {
  // Returns all the light that falls on level ground.
  glm::vec3 daylight() const { return skylight + sunlight * to_sun.z; }

  // A unit vector in game space. At night it points to the moon.
  glm::vec3 to_sun;
  glm::vec3 sunlight;
  // The ambient light from above, and that from below.
  glm::vec3 skylight;
  glm::vec3 bounce;
};

// The sun rises in the east at 6, stands in the south at 12 and sets in the west at 18, on a great circle.
// The moon does the same from 18 to 6. Neither is taken lower than 10 degrees, so that shadows stay short.
struct SunPath {
  double noon_degrees = 55;
  // Turns the whole path clockwise, as seen from above.
  double turn_degrees = 0;
};

// Scenes are lit at this hour by default, and so are previews, atlases and thumbnails.
inline constexpr double kDefaultHour = 12;

Sky SkyAt(double hour = kDefaultHour, const SunPath& path = {});

struct PointLight {
  glm::vec3 position;
  glm::vec3 color;
  // The brightness at its centre, where 1 is about as bright as day.
  float intensity;
  // The distance at which it has faded to nothing.
  float range;
};

// The most point lights that one draw can have, as in shaders/light.glsl.
inline constexpr size_t kMaxPointLights = 48;

// Returns the values for shaders/light.glsl.
LightUniforms UniformsOf(const Sky& sky, std::span<const PointLight> lights = {});

// Toon shading takes this many lights. kFaintestBand is the first of kLampBandStarts in shaders/toon.glsl.
inline constexpr size_t kToonLights = 4;
inline constexpr float kFaintestBand = 0.06F;

// Returns the strongest of the lights that show within `box`, up to that many.
std::vector<PointLight> ToonLightsOn(const Box& box, std::span<const PointLight> lights);
// Returns the values for those, with dark ones to make up the number.
LightUniforms ToonLightUniforms(const Sky& sky, std::vector<PointLight> strongest);

}  // namespace kiln
