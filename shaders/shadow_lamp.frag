#version 450
// Keeps the fragments whose pixel a cel hides from a lamp. The mask is a depth buffer that was cleared to 0, so its test
// spares the pixels that another cel has already hidden.
#include "stage.glsl"
#include "cel.glsl"
#include "shadow.glsl"
#include "scene.glsl"

layout(binding = 2) uniform usampler2D geometries;

layout(location = 0) flat in vec3 caster_origin;
layout(location = 1) flat in vec4 caster_low;
layout(location = 2) flat in vec4 caster_high;
layout(location = 3) flat in vec4 caster_source;
layout(location = 4) flat in vec4 lamp;
layout(location = 5) flat in vec4 area;
layout(location = 6) flat in vec3 tile;

void main() {
  vec2 pixel = gl_FragCoord.xy - tile.xy;
  if (clamp(pixel, area.xy, area.zw) != pixel) discard;
  Geometry geometry = UnpackGeometry(texelFetch(geometries, ivec2(pixel), 0));
  vec3 to_lamp = mat3(view_to_game) * (lamp.xyz - vec3(pixel, geometry.level));
  bool is_lit = geometry.covered && length(to_lamp) < tile.z && dot(to_lamp, geometry.normal) > 0.0;

  vec3 ray = ProbeOf(pixel, geometry, kProbeLift) + vec3(0, 0, kShadowBias / texels_per_level) - lamp.xyz;
  float run = max(max(abs(ray.x), abs(ray.y)), 1e-3);
  // The ray leaves out the lamp's own texel, and stops a texel short of the probe.
  vec2 span = vec2(0.5, is_lit ? ceil(run) - 1.501 : 0.0);
  Caster caster = Caster(caster_origin, caster_low, caster_high, caster_source);
  if (FirstHit(caster, lamp.xyz, ray / run, span, lamp.w) == kNoHit) discard;
}
