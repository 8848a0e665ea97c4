#version 450
// Draws the top of a landscape or, with SIDES, the sides of the block that it is cut from. Its width is 1.
// NEAR draws the top for a camera within the landscape, and SKY what lies beyond it.
#include "camera.glsl"
#include "light.glsl"
#include "physical.glsl"
#include "ragged.glsl"

// The ground, already lit. Alpha is the share that is water.
layout(binding = 0) uniform sampler2D cover;

uniform vec3 haze;
// The sea's colour at the map's border, and 1 if it reaches beyond the map.
uniform vec4 open_sea;
uniform float width_m;

layout(location = 0) in vec4 place;

layout(location = 0) out vec4 color;

#ifdef SIDES
const vec3 kMatte = vec3(0, 1, 0);
const vec3 kShallowWater = vec3(0.08, 0.3, 0.42);
const vec3 kDeepWater = vec3(0.015, 0.07, 0.18);
const float kDeepWaterDepth = 1.0 / 30;
const vec3 kDarkRock = vec3(0.17, 0.12, 0.085);
const vec3 kLightRock = vec3(0.3, 0.23, 0.16);
const vec3 kSoil = vec3(0.09, 0.06, 0.035);
// Soil turns to rock between these depths.
const vec2 kSoilDepths = vec2(0.002, 0.005);
// Strata are two sine waves of height, which follow a share of the ground's shape.
const vec2 kStrataFrequencies = vec2(420, 966);
const vec2 kStrataAmplitudes = vec2(0.3, 0.2);
const float kStrataFollowing = 0.35;

vec3 Albedo() {
  if (place.z > place.w) return mix(kShallowWater, kDeepWater, min(-place.z / kDeepWaterDepth, 1));
  float strata = dot(kStrataAmplitudes, sin(kStrataFrequencies * (place.z - kStrataFollowing * place.w)));
  return mix(kSoil, mix(kDarkRock, kLightRock, 0.5 + strata),
             smoothstep(kSoilDepths.x, kSoilDepths.y, place.w - place.z));
}

vec3 Shade() {
  vec3 normal = abs(place.x) > abs(place.y) ? vec3(sign(place.x), 0, 0) : vec3(0, sign(place.y), 0);
  return ShadeBySky(MakeBrdf(Albedo(), kMatte, normal, to_viewer), CurrentSky(), 1.0, 1.0);
}
#else
// The sky deepens from the haze at the horizon to this share of it overhead.
const vec3 kZenith = vec3(0.3, 0.52, 1);
// Within the landscape, haze hides most of what is this far away.
const float kSightM = 22000;
// The cover has no detail finer than its texels, so near ground gets mottling with waves of these lengths.
const vec4 kMottleM = vec4(9, 2.3, 0.5, 0.11);
const vec4 kMottleStrengths = vec4(0.3, 0.35, 0.45, 0.6);

vec3 SkyTowards(vec3 direction) {
  float glow = pow(max(dot(direction, to_sun), 0), 24);
  return haze * mix(vec3(1), kZenith, 1 - exp(-5 * max(direction.z, 0))) + 0.3 * glow * sunlight;
}

// Each wave fades out before it is as small as a pixel.
float Mottle() {
  vec2 metres = place.xy * width_m;
  float pixel = length(fwidth(metres));
  float sum = 1;
  for (int i = 0; i < 4; ++i) {
    metres = mat2(0.8, 0.6, -0.6, 0.8) * metres;
    sum += kMottleStrengths[i] * (Noise(metres / kMottleM[i]) - 0.5) * clamp(1.5 - 1.5 * pixel / kMottleM[i], 0, 1);
  }
  return sum;
}

// The sea blends into the open sea from this far out to the map's border.
const float kOpenSeaStart = 0.44;
// Water reflects 2% of the light, and its ripples spread the sun into a path.
const vec3 kWater = vec3(0, 0.38, 0.25);
// At a glancing angle, the sea mirrors this much of the haze.
const float kMirroredHaze = 0.5;
// Haze starts at this share of the camera's distance, and thickens at this rate.
const float kHazeStart = 0.75;
const float kHazeDensity = 0.16;

vec3 Shade() {
  vec4 ground = texture(cover, vec2(0.5 + place.x, 0.5 - place.y));
  float beyond = smoothstep(kOpenSeaStart, 0.5, max(abs(place.x), abs(place.y)));
  ground = mix(ground, vec4(open_sea.rgb, 1), open_sea.a * beyond * ground.a);
  float away = distance(eye, place.xyz);
  vec3 to_eye = (eye - place.xyz) / away;
  vec3 glitter = sunlight * ReflectDirect(MakeBrdf(vec3(0), kWater, vec3(0, 0, 1), to_eye), to_sun);
  // This is Schlick's approximation.
  float fresnel = pow(1 - max(to_eye.z, 0), 5);
#ifdef SKY
  return SkyTowards(-to_eye);
#endif
#ifdef NEAR
  vec3 water = mix(ground.rgb, SkyTowards(to_eye * vec3(-1, -1, 1)), 0.7 * fresnel) + glitter;
  return mix(mix(ground.rgb * Mottle(), water, ground.a), haze, 1 - exp(-away * width_m / kSightM));
#else
  vec3 lit = ground.rgb + ground.a * (kMirroredHaze * fresnel * haze + glitter);
  return mix(lit, haze, 1 - exp(-kHazeDensity * max(away / length(eye) - kHazeStart, 0)));
#endif
}
#endif

void main() { color = vec4(Shade(), 1); }
