// The map relief shading model, for terrain seen from above. It multiplies colours as they are displayed, as a
// printed map does, which keeps shaded slopes readable. This file is also C++ (see render/core/glsl.h).

const vec3 kMapSunlight = vec3(0.80f, 0.76f, 0.66f);
const vec3 kMapSkylight = vec3(0.44f, 0.48f, 0.58f);
// The sun is in the north-west, as on any map. The axes are east, south and up.
const vec3 kToMapSun = vec3(-0.58f, -0.44f, 0.685f);
// A slope s is drawn as s / (kSlopeBias + kSlopeEasing * s). That exaggerates gentle slopes and eases cliffs, or
// lowlands would be blank and mountains black.
const float kSlopeBias = 0.4f;
const float kSlopeEasing = 0.75f;
// The skylight on a cliff and in the deepest hollow, and what level ground and the sharpest ridge add to those.
const float kSkyOnCliff = 0.55f;
const float kSkyGainOnLevel = 0.45f;
const float kSkyInHollow = 0.7f;
const float kSkyGainOnRidge = 0.6f;

// Returns the light on ground with these slopes. `curvature` is 0 in a hollow and 1 on a ridge.
vec3 ShadeRelief(float east, float south, float curvature) {
  float lift = 1.0f / (kSlopeBias + kSlopeEasing * sqrt(east * east + south * south));
  east *= lift;
  south *= lift;
  float up = 1.0f / sqrt(1.0f + east * east + south * south);
  float sun = max((kToMapSun.z - east * kToMapSun.x - south * kToMapSun.y) * up, 0.0f);
  float sky = (kSkyOnCliff + kSkyGainOnLevel * up) * (kSkyInHollow + kSkyGainOnRidge * curvature);
  return kMapSunlight * sun + kMapSkylight * sky;
}
