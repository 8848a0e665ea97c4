#version 450
// Changes the light on the toon stage's ground. It draws a shadow or, with POOL, the pool under point light 0.
#include "camera.glsl"
#include "light.glsl"
#include "toon.glsl"
#ifdef EFFECT
#include "effect.glsl"
#endif

// Unit 0 is taken by the base map of the mesh that casts the shadow.
layout(binding = 1) uniform sampler2D lit_ground;

// The offset from a pixel to its texel of lit_ground.
uniform vec2 to_ground;
// Takes a pixel to the point of the ground that it shows.
uniform mat3 pixel_to_ground;

layout(location = 0) out vec4 color;

const float kSkylightInShadow = 0.9;
// A pool mostly takes the ground's brightness alone, or grass would turn every light green.
const float kPoolDesaturation = 0.8;
const float kPoolGain = 1.8;

void main() {
#ifdef EFFECT
  if (PaintOfEffect().a < kMinSolidAlpha) discard;
#endif
  vec4 ground = texelFetch(lit_ground, ivec2(gl_FragCoord.xy + to_ground), 0);
#ifdef POOL
  vec3 albedo = ground.rgb / daylight;
  albedo = mix(albedo, vec3(kPoolGain * albedo.g), kPoolDesaturation);
  color = vec4(albedo * light_colors[0].rgb * BandedLight(0, pixel_to_ground * vec3(gl_FragCoord.xy, 1), 1), 0);
#else
  // A shadow replaces the ground, so shadows that overlap are no darker.
  color = ground * vec4(kSkylightInShadow * skylight / daylight, 1);
#endif
}
