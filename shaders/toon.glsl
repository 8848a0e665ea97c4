// The toon shading model, for characters, effects and flipbook sheets. It reads the uniforms of light.glsl.
// This file is also GLSL ES, for the web runtime.

// The sun adds a band at each of these cosines, with these shares of its light.
const vec2 kSunBandStarts = vec2(0.05, 0.55);
const vec2 kSunBandGains = vec2(0.45, 0.4);
// Skylight has a floor, and is stronger on faces whose normal rises by more than kTopStart.
const float kAmbientFloor = 0.06;
const float kTopStart = 0.3;
const float kTopGain = 0.35;
// A point light has four bands, each of which starts at 2.5 times the strength of the last.
const vec4 kLampBandStarts = vec4(0.06, 0.15, 0.375, 0.94);
const vec4 kLampBandGains = vec4(0.13, 0.2, 0.45, 0.9);
// A flash inside a body must still light it, so its light wraps well round, and comes from a little nearer the viewer.
const float kLampWrap = 0.55;
const float kLampFacing = 0.45;
const vec3 kLampOffset = vec3(0.3, 0.3, 0.4);
// A point light multiplies the albedo, but some of its own colour shows on any paint.
const float kLampOnAlbedo = 0.8;
const float kLampOnBlack = 0.04;

// Returns the strength of point light `i` at a point, cut into bands.
float BandedLight(int i, vec3 point, float facing) {
  float window = max(1.0 - distance(light_positions[i].xyz, point) * (1.0 / light_positions[i].w), 0.0);
  return dot(step(kLampBandStarts, vec4(light_colors[i].a * window * window * facing)), kLampBandGains);
}

vec3 OneLamplight(int i, vec3 point, vec3 normal) {
  float facing = kLampWrap + kLampFacing * dot(normal, normalize(light_positions[i].xyz - point + kLampOffset));
  return light_colors[i].rgb * BandedLight(i, point, facing);
}

// Sums the point lights that ToonLightUniforms sets. Software pays for each, so a caller that has fewer may say so.
#ifndef LAMPS
#define LAMPS 4
#endif
vec3 Lamplight(vec3 point, vec3 normal) {
  vec3 sum = vec3(0);
  for (int i = 0; i < LAMPS; ++i) sum += OneLamplight(i, point, normal);
  return sum;
}

vec3 ShadeToon(vec3 albedo, vec3 normal, vec3 lamplight) {
  vec3 ambient = (skylight + kAmbientFloor) * (1.0 + kTopGain * step(kTopStart, normal.z));
  vec3 direct = sunlight * dot(step(kSunBandStarts, vec2(dot(normal, to_sun))), kSunBandGains);
  return albedo * (ambient + direct) + lamplight * (kLampOnAlbedo * albedo + kLampOnBlack);
}

// Returns one of a palette's four colours, by the whole part of `tone`. Its columns are reds, greens and blues.
vec3 ToneOf(float tone, mat3x4 palette) {
  vec4 pick = vec4(equal(ivec4(clamp(tone, 0.0, 3.5)), ivec4(0, 1, 2, 3)));
  return vec3(dot(palette[0], pick), dot(palette[1], pick), dot(palette[2], pick));
}
