// Keeps a scene within a palette, by the tables of render/scene/banding.h. It needs light.glsl.
// This file is also GLSL ES, for the web runtime.

layout(binding = 6) uniform sampler2D palette_indices;
layout(binding = 7) uniform sampler2D palette_ramps;

const int kMostTints = 8;
uniform vec4 tints[kMostTints];
uniform int tint_count;
// These number a ramp's tones, as in render/pixel/ramps.h.
uniform int base_tone;
uniform int lightest_tone;
uniform float tones_per_step;

const int kIndexLevels = 64;
const int kSlices = 8;
const vec3 kLuminance = vec3(0.2126, 0.7152, 0.0722);
// A step of shade is this many stops of light, and the base tone is for this much light.
const float kStopsPerStep = 1.05;
const float kBaseLight = 0.85;

int RowOf(vec3 srgb) {
  ivec3 cell = ivec3(clamp(srgb, 0.0, 1.0) * 255.0 + 0.5) / (256 / kIndexLevels);
  ivec2 slice = ivec2(cell.b % kSlices, cell.b / kSlices);
  return int(texelFetch(palette_indices, cell.rg + slice * kIndexLevels, 0).r * 255.0 + 0.5);
}

// Returns the palette's nearest colour. Both are linear.
vec3 NearestInPalette(vec3 color) {
  return SrgbToLinear(texelFetch(palette_ramps, ivec2(0, RowOf(LinearToSrgb(color))), 0).rgb);
}

// Returns the linear colour of an sRGB albedo under the light that a white surface would show there.
vec3 ShadeInBands(vec3 albedo, vec3 light) {
  float strength = max(dot(light, kLuminance), 1e-6);
  int tint = 0;
  for (int i = 1; i < tint_count; ++i) {
    if (distance(tints[i].rgb, light / strength) < distance(tints[tint].rgb, light / strength)) tint = i;
  }
  float steps = log2(strength / kBaseLight) / kStopsPerStep;
  int tone = clamp(base_tone + int(floor(steps * tones_per_step + 0.5)), 1, lightest_tone);
  return SrgbToLinear(texelFetch(palette_ramps, ivec2(1 + tint * (lightest_tone + 1) + tone, RowOf(albedo)), 0).rgb);
}
