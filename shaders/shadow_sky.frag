#version 450
// Finds the greatest height at which each of the sun's rays is inside a cel, for a depth test to keep the highest. With
// CONTACT the rays are upright, and it finds how much of the sky the cel hides from the ground, to be blended by maximum.
#include "stage.glsl"
#include "cel.glsl"
#include "shadow.glsl"

uniform mat4 map_to_view;

layout(location = 0) flat in vec4 caster_origin;
layout(location = 1) flat in vec4 caster_low;
layout(location = 2) flat in vec4 caster_high;
layout(location = 3) flat in vec4 caster_source;

#ifdef CONTACT
layout(location = 0) out vec4 hidden;

// What is higher than this hides little of the sky, and what is under this many texels high, such as a rug, hides none.
const float kCeiling = 2.5;
const float kFlatTexels = 2.0;
#endif

void main() {
  Caster caster = Caster(caster_origin.xyz, caster_low, caster_high, caster_source);
  vec3 foot = (map_to_view * vec4(gl_FragCoord.xy, caster_origin.w, 1)).xyz;
  vec3 upwards = map_to_view[2].xyz;
#ifdef CONTACT
  float rise = FirstHit(caster, foot, upwards, vec2(kFlatTexels / texels_per_level, kCeiling), 0.0);
  hidden = vec4(max(1.0 - rise / kCeiling, 0.0));
#else
  float fall = FirstHit(caster, foot, -upwards, vec2(-kSunMapHeights, 0), 0.0);
  if (fall == kNoHit) discard;
  gl_FragDepth = SunDepthOf(caster_origin.w - fall);
#endif
}
